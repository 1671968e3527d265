// The row indices and the product that COO, HYB and the optimised layouts share.
#pragma once

#include "pattern_steps.hpp"
#include "product.hpp"

namespace sparsecl::detail {

/// The larger a group, the more hot elements of x its local memory can hold.
inline std::size_t hot_group(const device_profile& profile) {
    return profile.method == lane_method::ptx ? 1024 : profile.group_size;
}
inline std::size_t hot_capacity(const device_profile& profile, type_tag value) {
    constexpr std::size_t bytes_per_item = 46;
    return bytes_per_item * hot_group(profile) / value.bytes;
}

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
        const std::size_t packs = divide_up(entries, widest_pack * profile.resident_items());
        const std::size_t most_packs = !profile.has_gpu_shapes() ? 2048 : has_long_rows() ? 1 : 2;
        span_ = widest_pack * profile.lanes * std::clamp<std::size_t>(packs, 1, most_packs);
        const std::size_t carry_bytes = std::size_t{2} * std::max(value.bytes, rows_.type().bytes);
        carries_ = buffer::allocate(rows_.owner(), tag_of<std::int32_t>, spans() * carry_bytes / 4);
    }

    /// All of a matrix. Waits.
    static coo_part whole(const csr_pattern& pattern, type_tag value) {
        coo_part part(pattern.row_offsets, pattern.nnz(), value);
        const std::vector<std::uint32_t> rows_by_length =
            histogram(row_lengths(pattern), pattern.rows);
        part.has_every_row_ = rows_by_length.front() == 0;
        // Very long rows tell of a graph, whose scattered reads gain more from many teams.
        if (rows_by_length.back() == 0 && value.bytes + pattern.index().bytes <= 12)
            part.pack_size_ = widest_pack;
        return part;
    }

    [[nodiscard]] bool is_empty() const { return rows_.size() == 0; }
    [[nodiscard]] std::size_t entries() const { return rows_.size(); }
    [[nodiscard]] std::size_t bytes() const { return rows_.bytes() + carries_.bytes(); }

    /// `hot`, unless empty, has the elements of x that columns past the last stand for.
    void multiply(const buffer& columns, const buffer& values, const product& operands,
                  const buffer& hot = {}) const {
        if (has_every_row_) return store_rows(columns, values, operands, hot);
        if (operands.semiring == nullptr)
            scale_range(operands.beta, operands.y);
        else
            map(rows_.owner(), vector_program(operands.y.type()).with(operands.semiring), "clear",
                operands.y.size, operands.y);
        store_rows(columns, values, operands.adding(), hot);
    }
    /// y += alpha A x
    void add_product(const buffer& columns, const buffer& values, const product& operands) const {
        store_rows(columns, values, operands.adding(), {});
    }

    /// For a part that holds the last entries of the rows of `whole`: copies its columns or values
    /// from those of `whole`, or back.
    void copy_tails(const csr_pattern& whole, const buffer& all, const buffer& own,
                    std::size_t start, bool back = false) const {
        launch(whole.owner(), {{kernels::csr, kernels::tails}, all.type(), whole.index()},
               "copy_tails", groups_for_entries(whole.owner(), entries()),
               size_pair{whole.rows, entries()}, row_offsets, whole.row_offsets,
               static_cast<cl_uint>(back), all, own, start);
    }

    buffer row_offsets;

private:
    static constexpr std::size_t widest_pack = 8;

    [[nodiscard]] bool has_long_rows() const { return entries() > long_rows * row_offsets.size(); }
    [[nodiscard]] std::size_t spans() const { return divide_up(entries(), span_); }

    void store_rows(const buffer& columns, const buffer& values, const product& operands,
                    const buffer& hot) const {
        if (is_empty()) return;
        const context& ctx = rows_.owner();
        const device_profile& profile = profile_of(ctx);
        const bool has_hot = hot.size() != 0;
        recipe program = product_program(operands, nullptr, rows_.type());
        program.add(kernels::coo_spans).define("PACK_SIZE", has_hot ? 4 : pack_size_);
        program.define("HOT", has_hot ? hot_capacity(profile, operands.y.type()) : 0);
        const bool is_streamed = has_hot || pack_size_ != widest_pack || has_long_rows();
        program.define("STREAMED", is_streamed ? 1 : 0);
        if (has_hot) program.group_size = hot_group(profile);
        const std::size_t items = spans() * profile.lanes;

        kernel_call call(ctx, program, "coo_spans");
        call.pass(size_pair{entries(), operands.x.size});
        call.pass(starts_);
        call.pass(static_cast<cl_uint>(span_));
        for (const buffer* array : {&rows_, &columns, &values, &carries_}) call.pass(*array);
        if (has_hot) {
            call.pass(hot.size());
            call.pass(hot);
        }
        call.pass(operands);
        call.enqueue(divide_up(has_hot ? std::min(items, profile.resident_items()) : items,
                               program.group_size));

        const std::size_t carries = spans() - 1; // the last span has none
        launch(ctx, program, "add_carries", divide_up(carries, program.group_size), carries,
               carries_, operands.adding());
    }

    buffer rows_;
    buffer carries_;
    size_pair starts_{};
    std::size_t span_ = 0;
    std::size_t pack_size_ = 4;
    bool has_every_row_ = false;
};

} // namespace sparsecl::detail
