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
    coo_part(const buffer& offsets, std::size_t entries, type_tag value, size_pair starts = {})
        : row_offsets(offsets), rows_(buffer::allocate(offsets.owner(), offsets.type(), entries)),
          starts_(starts) {
        list_rows(offsets, rows_);
        const device_profile& profile = profile_of(rows_.owner());
        // Longer spans leave fewer carries, but every team should have one.
        const std::size_t rounds = divide_up(entries, pack_size() * profile.resident_items());
        span_ = pack_size() * profile.lanes *
                std::clamp<std::size_t>(rounds, 1, profile.has_gpu_shapes() ? tune("ROUNDS", 4) : 4096);
        const std::size_t carry_bytes = 2 * std::max<std::size_t>(value.bytes, rows_.type().bytes);
        carries_ = buffer::allocate(rows_.owner(), tag_of<std::int32_t>, spans() * carry_bytes / 4);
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

    /// For a part that holds the last entries of the rows of `whole`: copies its columns or values
    /// from those of `whole`, or back.
    void copy_tails(const csr_pattern& whole, const buffer& all, const buffer& own, std::size_t start,
                    bool back = false) const {
        launch(whole.owner(), {{kernels::csr, kernels::tails}, all.type(), whole.index()}, "copy_tails",
               groups_for_entries(whole.owner(), entries()), size_pair{whole.rows, entries()},
               row_offsets, whole.row_offsets, static_cast<cl_uint>(back), all, own, start);
    }

    buffer row_offsets;

private:
    [[nodiscard]] std::size_t spans() const { return divide_up(entries(), span_); }
    static std::size_t pack_size() { return tune("PACK", 4); }

    void store_rows(const buffer& columns, const buffer& values, const product& operands,
                    const buffer& hot) const {
        if (is_empty()) return;
        const context& ctx = rows_.owner();
        recipe program = product_program(operands, nullptr, rows_.type());
        program.add(kernels::coo_spans).define("PACK_SIZE", pack_size()).define("STREAM", tune("STREAM", 3));
        program.define("HOT", hot.size() == 0 ? 0 : tune("HOT_KB", 46) * 1024 / values.type().bytes);
        const device_profile& profile = profile_of(ctx);
        if (hot.size() != 0 && profile.method == lane_method::ptx) program.group_size = tune("GROUP", 1024);
        std::size_t groups = divide_up(spans() * profile.lanes, program.group_size);
        if (hot.size() != 0) groups = std::min(groups, divide_up(tune("WAVES", 2) * profile.resident_items(), 2 * program.group_size));

        kernel_call call(ctx, program, "coo_spans");
        call.pass(starts_);
        call.pass(entries());
        call.pass(static_cast<cl_uint>(span_));
        for (const buffer* array : {&rows_, &columns, &values, &carries_}) call.pass(*array);
        if (hot.size() != 0) {
            call.pass(size_pair{operands.x.size, hot.size()});
            call.pass(hot);
        }
        call.pass(operands);
        call.enqueue(groups);

        const std::size_t carries = spans() - 1; // the last span has none
        launch(ctx, program, "add_carries", divide_up(carries, program.group_size), carries,
               carries_, operands.adding());
    }

    buffer rows_;
    buffer carries_;
    size_pair starts_{};
    std::size_t span_ = 0;
    bool has_every_row_ = false;
};

} // namespace sparsecl::detail
