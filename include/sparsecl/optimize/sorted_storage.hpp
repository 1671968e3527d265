// A matrix whose rows are kept in another order, in any layout. Its columns may be in that order
// too.
#pragma once

#include "../dense/strided_operations.hpp"
#include "../formats/row_order.hpp"
#include "../primitives/lists.hpp"
#include "../primitives/scan.hpp"
#include "chosen_storage.hpp"

#include SPARSECL_KERNELS(optimize/sorted_rows.cl)
#include SPARSECL_KERNELS(optimize/unsort.cl)

namespace sparsecl::detail {

/// `values` is empty, and only tells their type.
class sorted_storage final : public chosen_storage {
public:
    using chooser = std::shared_ptr<sparse_storage> (*)(const csr_arrays&);

    enum class sorts : std::uint8_t { rows, rows_and_columns };

    /// `choose` gives the sorted matrix its layout. Sorting the columns takes time that is
    /// quadratic in a row's length. Waits.
    sorted_storage(const csr_arrays& from, const row_order& order, chooser choose,
                   sorts what = sorts::rows)
        : chosen_storage(from.pattern), places_(order.places) {
        const context& ctx = pattern.owner();
        allocate_values(from.values.type(), 0);
        const csr_pattern sorted{pattern.rows, pattern.cols,
                                 buffer::allocate(ctx, pattern.index(), pattern.rows + 1),
                                 buffer::allocate(ctx, pattern.index(), pattern.nnz())};
        map(ctx, pattern_program(from.pattern, kernels::sorted_rows), "place_lengths", pattern.rows,
            from.pattern.row_offsets, places_, sorted.row_offsets);
        scan(sorted.row_offsets);
        sorted.record().order = new_shared<row_order>(); // there is no better one
        buffer columns = from.pattern.columns;
        if (what == sorts::rows_and_columns) {
            unknowns_ = order.rows;
            columns = gathered(columns, strided::whole(places_));
            targets_ = buffer::allocate(ctx, pattern.index(), pattern.nnz());
            launch(ctx, pattern_program(sorted, kernels::sorted_rows), "find_targets",
                   groups_for_entries(ctx, pattern.nnz()), from.pattern, places_,
                   sorted.row_offsets, columns, targets_);
        }
        move_entries(sorted, columns, sorted.columns);
        inner_ = choose(in_sorted_rows(sorted, from.values));
    }

    /// P A P^T, for a matrix that is renumbered.
    [[nodiscard]] std::shared_ptr<const sparse_storage> inner() const { return inner_; }
    /// The same in CSR, with the values of `a`, which has this pattern.
    [[nodiscard]] csr_storage renumbered(const sparse_storage& a) const {
        const csr_arrays given = a.arrays();
        return csr_storage(
            in_sorted_rows(inner_->kept_pattern(), given.pattern.nnz() == pattern.nnz()
                                                       ? given.values
                                                       : embedded(given, pattern_reader())));
    }
    /// P x, in scratch memory.
    [[nodiscard]] strided renumbered(const strided& x) const {
        return strided::whole(gathered(unknowns_, x));
    }
    /// x = P^T renumbered
    void number_back(const strided& renumbered, const strided& x) const {
        copy_disjoint(strided::whole(gathered(places_, renumbered)), x);
    }

    [[nodiscard]] buffer values_by_row() const override {
        buffer result = buffer::scratch(pattern.owner(), values.type(), pattern.nnz());
        move_entries(inner_->kept_pattern(), inner_->values_by_row(), result, true);
        return result;
    }

    [[nodiscard]] bool can_relax() const override { return true; }
    [[nodiscard]] footprint bytes() const override {
        const footprint inner = inner_->bytes();
        const csr_pattern& own = kept_pattern();
        const std::size_t sorted_pattern =
            inner.counts_pattern ? 0 : own.row_offsets.bytes() + own.columns.bytes();
        return {inner.streamed + places_.bytes() + unknowns_.bytes(),
                inner.other + sorted_pattern + targets_.bytes()};
    }
    [[nodiscard]] std::shared_ptr<sparse_storage> clone() const override {
        auto copied = new_shared<sorted_storage>(*this);
        copied->inner_ = inner_->clone();
        copied->inner_->for_solvers.find_norms = inner_->for_solvers.find_norms;
        return copied;
    }
    [[nodiscard]] std::string description() const override {
        return join(
            {unknowns_.size() != 0 ? "renumbered in " : "sorted rows in ", inner_->description()});
    }

private:
    /// The sums are gathered, because scattered writes would cost a read and a write each.
    std::size_t enqueue(const product& operands, const product_dots* dots) const override {
        const context& ctx = pattern.owner();
        const buffer sums = buffer::scratch(ctx, operands.y.type(), pattern.rows);
        inner_->multiply({scalar::of(sums.type(), 1),
                          unknowns_.size() != 0 ? renumbered(operands.x) : operands.x,
                          scalar::of(sums.type(), 0), strided::whole(sums), operands.semiring});
        program_key program = product_program(operands, dots, pattern.index());
        program.add(kernels::unsort_sums).group_size = 0;
        const std::size_t groups = groups_for(ctx, pattern.rows);
        kernel_call call(ctx, program, "unsort_sums");
        call.pass(pattern.rows);
        call.pass(places_);
        call.pass(sums);
        call.pass(operands);
        if (dots != nullptr) return enqueue_with_dots(call, groups, *dots);
        call.enqueue(groups);
        return 0;
    }

    void store(const buffer& by_row) override {
        inner_->assign(in_sorted_rows(inner_->kept_pattern(), by_row));
    }

    [[nodiscard]] csr_arrays in_sorted_rows(const csr_pattern& sorted, const buffer& by_row) const {
        csr_arrays result{sorted, buffer::scratch(pattern.owner(), values.type(), pattern.nnz())};
        move_entries(sorted, by_row, result.values);
        return result;
    }

    void move_entries(const csr_pattern& sorted, const buffer& from, const buffer& to,
                      bool back = false) const {
        launch(pattern.owner(), {{kernels::sorted_rows}, to.type(), pattern.index()},
               "move_entries", groups_for_entries(pattern.owner(), pattern.nnz()), kept_pattern(),
               places_, sorted.row_offsets, targets_, static_cast<cl_uint>(back), from, to);
    }

    buffer places_;
    /// These two are empty unless the columns are sorted: the order, and where each entry goes.
    buffer unknowns_;
    buffer targets_;
    std::shared_ptr<sparse_storage> inner_;
};

} // namespace sparsecl::detail
