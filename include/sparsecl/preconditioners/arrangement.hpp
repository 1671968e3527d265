// The pattern that a preconditioner works on, and how a matrix's values get there.
#pragma once

#include "../host/incomplete_lu.hpp"
#include "../operations/diagonal_matrix.hpp"
#include "../operations/elementwise.hpp"
#include "../operations/ordering.hpp"
#include "../operations/permutation.hpp"
#include "../operations/selection.hpp"
#include "../operations/transposed.hpp"
#include "../primitives/lists.hpp"

#include SPARSECL_KERNELS(preconditioners/arrange.cl)

namespace sparsecl::detail {

/// In the order in which they are made.
struct pattern_changes {
    /// If given, the rows are taken in this order, and the columns stay.
    std::optional<buffer> row_order{};
    /// The upper triangle becomes the adjoint of the lower.
    bool mirrors_lower = false;
    /// By reverse Cuthill-McKee.
    bool reorders = false;
    /// If not 0, only the diagonal blocks of this many rows stay.
    std::size_t block_rows = 0;
    bool multicolour = false;
    bool adds_diagonal = false;
    std::size_t fill_level = 0;
};

/// Makes the changes once, to a matrix whose values say where each entry came from. See
/// kernels/preconditioners/arrange.cl.
class arrangement {
public:
    /// Waits.
    arrangement(const csr_pattern& a, const pattern_changes& changes)
        : origins_{a, buffer::recycled(a.owner(), a.index(), a.nnz())} {
        map(a.owner(), program(a.index()), "number_entries", a.nnz(), origins_.values);
        if (changes.row_order)
            origins_ =
                take_rows(origins_, {.rows = a.rows, .cols = a.cols, .list = *changes.row_order});
        if (changes.mirrors_lower) mirror_lower();
        if (changes.reorders) permute(cuthill_mckee_order(pattern()));
        if (changes.block_rows != 0) keep_blocks(changes.block_rows);
        if (changes.multicolour) permute(multicolour_order(pattern()));
        if (changes.adds_diagonal)
            add_entries(diagonal_of_size(a.owner(), a.rows, a.index(), a.index()).pattern);
        if (changes.fill_level != 0)
            add_entries(narrowed_pattern(
                a, levels_of_fill(pattern_on_host(pattern()), changes.fill_level)));
        is_unchanged_ = pattern().is_same_as(a);
        if (is_unchanged_) origins_.values = {};
    }

    [[nodiscard]] const csr_pattern& pattern() const { return origins_.pattern; }

    /// A copy of a's values in the pattern's order. The diagonal grows by `shift` times itself.
    [[nodiscard]] buffer values_of(const sparse_storage& a, double shift = 0) const {
        const context& ctx = pattern().owner();
        buffer values = buffer::recycled(ctx, a.values.type(), pattern().nnz());
        if (is_unchanged_)
            a.values_by_row().copy_to(values);
        else
            map(ctx, program(values.type()), "take_values", values.size(), origins_.values,
                a.values_by_row(), values);
        if (shift != 0)
            map(ctx, program(values.type()), "shift_diagonal", pattern().rows,
                pattern().row_offsets, pattern().columns,
                scalar::of(values.type().real_part(), shift), values);
        return values;
    }

    /// Reads `a` in place if it can.
    [[nodiscard]] row_reader reader_for(const sparse_storage& a) const {
        return is_unchanged_ ? a.reader() : row_reader::of_csr(pattern(), values_of(a));
    }

    /// The matrix's row for each of the pattern's. Empty if they kept their places.
    buffer order;

private:
    [[nodiscard]] program_key program(type_tag value) const {
        return {{kernels::arrange}, value, pattern().index()};
    }
    [[nodiscard]] scalar number(double value) const { return scalar::of(pattern().index(), value); }

    void permute(const buffer& next) {
        origins_ = take_listed(origins_, next, next);
        order = order.size() == 0 ? next : gathered(next, strided::whole(order));
    }

    void mirror_lower() {
        const auto lower = [&](std::ptrdiff_t last) {
            return take_rows(
                origins_, {.rows = pattern().rows, .cols = pattern().cols, .last_diagonal = last});
        };
        const csr_arrays strict = lower(-1);
        origins_ = add_matrices(number(1), lower(0), number(-1),
                                transpose(strict, transpose_pattern(strict.pattern)));
    }

    void keep_blocks(std::size_t block_rows) {
        const context& ctx = pattern().owner();
        const buffer flags = flags_for(pattern());
        launch(ctx, program(pattern().index()), "flag_in_blocks",
               groups_for_entries(ctx, pattern().nnz()), pattern(), pattern().columns, block_rows,
               flags);
        origins_ = keep_flagged(origins_, flags);
    }

    void add_entries(const csr_pattern& more) {
        const csr_arrays all = add_matrices(number(1), origins_, number(0), {more, more.columns});
        if (all.pattern.nnz() != pattern().nnz()) origins_ = all;
    }

    csr_arrays origins_;
    bool is_unchanged_ = false;
};

} // namespace sparsecl::detail
