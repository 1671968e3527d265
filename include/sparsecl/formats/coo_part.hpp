// The row indices and the product that COO, HYB and the optimised layouts share.
#pragma once

#include "pattern_steps.hpp"
#include "product.hpp"

namespace sparsecl::detail {

/// Its owner keeps the columns and values, which may follow others in their buffers.
class coo_part {
public:
    coo_part() = default;
    /// `starts` has where the columns and the values start, both multiples of 4.
    coo_part(const buffer& row_offsets, std::size_t entries, type_tag value, size_pair starts = {})
        : rows_(buffer::allocate(row_offsets.owner(), row_offsets.type(), entries)), starts_(starts) {
        list_rows(row_offsets, rows_);
        const device_profile& profile = profile_of(rows_.owner());
        // Longer spans leave fewer carries, but every team should have one.
        const std::size_t rounds = divide_up(entries, pack_size() * profile.resident_items());
        span_ = pack_size() * profile.lanes *
                std::clamp<std::size_t>(rounds, 1, profile.has_gpu_shapes() ? tune("ROUNDS", 4) : 4096);
        groups_ = divide_up(entries, span_ * profile.small_group() / profile.lanes);
        const std::size_t carry_bytes = 2 * std::max<std::size_t>(value.bytes, rows_.type().bytes);
        carries_ = buffer::allocate(rows_.owner(), tag_of<std::int32_t>,
                                    groups_ * profile.small_group() / profile.lanes * carry_bytes / 4);
    }

    /// All of a matrix. Waits.
    static coo_part whole(const csr_pattern& pattern, type_tag value) {
        coo_part part(pattern.row_offsets, pattern.nnz(), value);
        part.has_every_row_ = histogram(row_lengths(pattern), pattern.rows)[0] == 0;
        return part;
    }

    [[nodiscard]] bool is_empty() const { return rows_.size() == 0; }
    [[nodiscard]] std::size_t entries() const { return rows_.size(); }
    [[nodiscard]] std::size_t bytes() const { return rows_.bytes() + carries_.bytes(); }

    /// `hot`, unless empty, has the elements of x that columns past the last stand for.
    void multiply(const buffer& columns, const buffer& values, const product& operands,
                  const buffer& hot = {}) const {
        if (has_every_row_) return store_rows(columns, values, operands, hot);
        scale_range(operands.beta, operands.y);
        store_rows(columns, values, operands.adding(), hot);
    }
    /// y += alpha A x
    void add_product(const buffer& columns, const buffer& values, const product& operands) const {
        store_rows(columns, values, operands.adding(), {});
    }

private:
    static std::size_t pack_size() { return tune("PACK", 4); }

    void store_rows(const buffer& columns, const buffer& values, const product& operands,
                    const buffer& hot) const {
        if (is_empty()) return;
        const context& ctx = rows_.owner();
        recipe program = product_program(operands, nullptr, rows_.type());
        program.add(kernels::coo_spans).define("PACK_SIZE", pack_size());
        program.define("WITH_HOT", hot.size() != 0 ? 1 : 0).define("HINT", tune("HINT", 1));

        kernel_call call(ctx, program, "coo_spans");
        call.pass(starts_);
        call.pass(entries());
        call.pass(static_cast<cl_uint>(span_));
        for (const buffer* array : {&rows_, &columns, &values, &carries_}) call.pass(*array);
        if (hot.size() != 0) {
            call.pass(operands.x.size);
            call.pass(hot);
        }
        call.pass(operands);
        call.enqueue(groups_);

        const std::size_t carries = divide_up(entries(), span_) - 1; // the last span has none
        launch(ctx, program, "add_carries", divide_up(carries, program.group_size), carries,
               carries_, operands.adding());
    }

    buffer rows_;
    buffer carries_;
    size_pair starts_{};
    std::size_t span_ = 0;
    std::size_t groups_ = 0;
    bool has_every_row_ = false;
};

} // namespace sparsecl::detail
