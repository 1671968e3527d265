// A sparse matrix on the device whose blocks of rows keep their part of x in local memory.
#pragma once

#include "ell_part.hpp"
#include "matrix_base.hpp"

namespace sparsecl {
namespace detail {

/// See kernels/readers/cached_ell.cl for the arrays.
class cached_ell_storage final : public sparse_storage {
public:
    cached_ell_storage(const csr_pattern& from, type_tag value) : sparse_storage(from) {
        const context& ctx = from.owner();
        const buffer list_starts = choose_height(value);
        const buffer value_starts = slice_widths(from, height, {});
        const buffer code_starts = slice_widths(from, height, {}, 4);
        const std::size_t slots = scan_to_total(value_starts) * height;
        require_little_padding("cached ELL", slots, from.nnz());
        allocate_values(value, slots);
        lists_ = buffer::allocate(ctx, from.index(), scan_to_total(list_starts));
        codes_ = buffer::allocate(ctx, tag_of<std::int64_t>, scan_to_total(code_starts) * height);
        codes_.set_to_padding();

        const std::size_t run = blocks() + 1;
        starts_ = buffer::allocate(ctx, from.index(), 3 * run);
        copy_disjoint(strided::whole(value_starts), {starts_, 0, run});
        copy_disjoint(strided::whole(list_starts), {starts_, run, run});
        copy_disjoint(strided::whole(code_starts), {starts_, 2 * run, run});
        const std::size_t set = std::bit_ceil(longest_list_ + longest_list_ / 4 + 1);
        row_reader rows = reader();
        rows.columns = rows.second_table = {};
        launch(ctx, rows.program(kernels::cached_ell_lists), "list_columns", blocks(), rows,
               from.columns, local_bytes{4 * set}, static_cast<cl_uint>(set), lists_, codes_);
    }

    [[nodiscard]] row_reader reader() const override {
        return {kernels::cached_ell_reader, pattern, values, lists_,
                {height, blocks() + 1},     starts_, codes_, SIZE_MAX};
    }
    [[nodiscard]] footprint bytes() const override {
        return {starts_.bytes() + lists_.bytes() + codes_.bytes() + values.bytes()};
    }
    [[nodiscard]] std::shared_ptr<sparse_storage> clone() const override {
        return std::make_shared<cached_ell_storage>(*this);
    }
    [[nodiscard]] std::shared_ptr<sparse_storage>
    without_entries(const csr_pattern& empty) const override {
        return std::make_shared<cached_ell_storage>(empty, values.type());
    }

    /// The most columns of a block: local memory holds their part of x, or a hash set of them.
    static std::size_t capacity(const context& ctx, std::size_t value_bytes) {
        return std::min(local_room(ctx) / value_bytes, std::bit_floor(local_room(ctx) / 4) * 3 / 4);
    }

    /// The rows of a block.
    std::size_t height = 256;

private:
    std::size_t enqueue(const product& operands, const product_dots* dots) const override {
        recipe program = product_program(operands, dots, pattern.index());
        program.add(kernels::cached_ell_blocks).group_size = profile_of(pattern.owner()).group_size;
        const local_bytes cache{std::max<std::size_t>(longest_list_, 1) * values.type().bytes};
        return launch_product(program, "cached_ell_blocks", blocks(), operands, dots, pattern.rows,
                              size_pair{height, blocks() + 1}, starts_, lists_, codes_, values,
                              cache);
    }

    [[nodiscard]] std::size_t blocks() const { return divide_up(pattern.rows, height); }

    static std::size_t local_room(const context& ctx) {
        constexpr std::size_t most_used = 48 << 10U;
        constexpr std::size_t kept_for_lanes = 2 << 10U;
        return std::min<std::size_t>(
                   device_query<cl_ulong>(ctx.device().id, CL_DEVICE_LOCAL_MEM_SIZE), most_used) -
               kept_for_lanes;
    }

    /// Halves the height until every block's columns fit. Returns how many each block has.
    buffer choose_height(type_tag value) {
        const context& ctx = pattern.owner();
        const std::size_t set = std::bit_floor(local_room(ctx) / 4);
        const std::size_t most = capacity(ctx, value.bytes);
        if (pattern.cols > UINT32_MAX)
            fail<overflow_error>({"cached ELL takes fewer than 2^32 columns, not ", pattern.cols});
        if (const std::size_t longest = longest_row(pattern); longest > most)
            fail<invalid_argument>({"cached ELL cannot hold a row of ", longest,
                                    " entries: the local memory of ", ctx.device().name,
                                    " has room for ", most, " columns. Use HYB or CSR"});

        const recipe program = row_reader{
            kernels::cached_ell_reader,
            pattern,
            buffer::allocate(ctx, value, 0),
            {}}.program(kernels::cached_ell_lists);
        const buffer largest = buffer::scratch(ctx, tag_of<std::int32_t>, 1);
        height = std::min(height, std::bit_ceil(pattern.rows));
        for (;; height /= 2) { // a single row fits
            buffer counts = buffer::scratch(ctx, pattern.index(), blocks() + 1);
            largest.set_to_zero();
            launch(ctx, program, "count_columns", blocks(), pattern, pattern.columns, height,
                   local_bytes{4 * set}, static_cast<cl_uint>(set), static_cast<cl_uint>(most),
                   counts, largest);
            longest_list_ = static_cast<std::size_t>(index_at(largest, 0));
            if (longest_list_ <= most) return counts;
        }
    }

    std::size_t longest_list_ = 0;
    buffer starts_;
    buffer lists_;
    buffer codes_;
};

} // namespace detail

/// Each block of block_rows() rows lists its distinct columns, and is an ELL with 16-bit indices
/// into that list.
template <numeric_value Value, index_value Index = std::int32_t>
class cached_ell_matrix : public detail::matrix_base<cached_ell_matrix<Value, Index>,
                                                     detail::cached_ell_storage, Value, Index> {
    using base = typename cached_ell_matrix::matrix_base;

public:
    /// Throws invalid_argument if a row's part of x does not fit in local memory, or if the rows
    /// are too uneven. Waits.
    template <detail::source_of<Value, Index> A>
    explicit cached_ell_matrix(const A& a)
        : base(detail::convert<detail::cached_ell_storage>(detail::arrays_of<Index>(a))) {}

    [[nodiscard]] std::size_t block_rows() const { return detail::storage_of(*this).height; }

private:
    friend detail::access;
    explicit cached_ell_matrix(std::shared_ptr<detail::cached_ell_storage> inside)
        : base(std::move(inside)) {}
};

template <detail::any_matrix A>
cached_ell_matrix(const A&) -> cached_ell_matrix<detail::value_of<A>, detail::index_of<A>>;

} // namespace sparsecl
