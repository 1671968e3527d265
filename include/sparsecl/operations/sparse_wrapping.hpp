// A user's OpenCL buffers as our sparse matrices, and ours as buffers. Nothing is copied.
#pragma once

#include "../formats/bsr_matrix.hpp"
#include "../formats/coo_matrix.hpp"
#include "../formats/csr_matrix.hpp"
#include "../formats/ell_matrix.hpp"
#include "../formats/hyb_matrix.hpp"
#include "../formats/mcsr_matrix.hpp"

namespace sparsecl {

/// Also those of MCSR's other entries, and of BSR's cells.
struct csr_buffers {
    cl_mem row_offsets;
    cl_mem columns;
    cl_mem values;
};

struct coo_buffers {
    cl_mem rows;
    cl_mem columns;
    cl_mem values;
};

struct ell_buffers {
    cl_mem columns;
    cl_mem values;
};

/// The COO part's columns and values follow the ELL part's, from the next multiple of 4 elements.
struct hyb_buffers {
    cl_mem coo_rows;
    cl_mem columns;
    cl_mem values;
};

namespace detail {

/// Makes storages of some types around a user's buffers, once it has checked them. Each call waits.
class wrapper {
public:
    template <class Value, class Index>
    static wrapper of(const context& ctx) {
        return {ctx, tag_of<Value>, tag_of<Index>};
    }

    [[nodiscard]] std::shared_ptr<csr_storage>
    csr(std::size_t rows, std::size_t cols, std::size_t nnz, const csr_buffers& arrays) const;
    [[nodiscard]] std::shared_ptr<coo_storage>
    coo(std::size_t rows, std::size_t cols, std::size_t nnz, const coo_buffers& arrays) const;
    [[nodiscard]] std::shared_ptr<ell_storage> ell(std::size_t rows, std::size_t cols,
                                                   std::size_t width, std::size_t pitch,
                                                   const ell_buffers& arrays) const;
    [[nodiscard]] std::shared_ptr<hyb_storage> hyb(std::size_t rows, std::size_t cols,
                                                   std::size_t width, std::size_t pitch,
                                                   std::size_t coo_entries,
                                                   const hyb_buffers& arrays) const;
    [[nodiscard]] std::shared_ptr<mcsr_storage>
    mcsr(std::size_t rows, std::size_t off_diagonal_entries, const csr_buffers& arrays) const;
    [[nodiscard]] std::shared_ptr<bsr_storage> bsr(std::size_t rows, std::size_t cols,
                                                   std::size_t block_size, std::size_t cells,
                                                   cell_order order,
                                                   const csr_buffers& arrays) const;

private:
    wrapper(const context& ctx, type_tag value, type_tag index)
        : ctx_(&ctx), value_(value), index_(index) {}

    void require_countable(std::size_t rows, std::size_t cols, std::size_t entries) const;

    [[nodiscard]] ell_part checked_layout(std::size_t rows, std::size_t cols, std::size_t width,
                                          std::size_t pitch) const;

    [[nodiscard]] buffer indices(cl_mem memory, std::size_t count, std::string_view what) const;

    /// It is not checked yet.
    [[nodiscard]] csr_pattern pattern(std::size_t rows, std::size_t cols, std::size_t entries,
                                      const csr_buffers& arrays) const;

    [[nodiscard]] buffer values(cl_mem memory, std::size_t count,
                                std::initializer_list<cl_mem> index_buffers) const;

    const context* ctx_;
    type_tag value_;
    type_tag index_;
};

} // namespace detail

/// Indices count from 0, and each row's columns increase, which the device checks. The values may
/// change later, but the indices may not. Waits. All that holds for the calls below too.
template <numeric_value Value, index_value Index = std::int32_t>
[[nodiscard]] csr_matrix<Value, Index> wrap_csr(const context& ctx, std::size_t rows,
                                                std::size_t cols, std::size_t nnz,
                                                const csr_buffers& arrays) {
    return detail::access::wrap<csr_matrix<Value, Index>>(
        detail::wrapper::of<Value, Index>(ctx).csr(rows, cols, nnz, arrays));
}

/// The entries are sorted by row.
template <numeric_value Value, index_value Index = std::int32_t>
[[nodiscard]] coo_matrix<Value, Index> wrap_coo(const context& ctx, std::size_t rows,
                                                std::size_t cols, std::size_t nnz,
                                                const coo_buffers& arrays) {
    return detail::access::wrap<coo_matrix<Value, Index>>(
        detail::wrapper::of<Value, Index>(ctx).coo(rows, cols, nnz, arrays));
}

/// Slot k of row i is element k * pitch + i. Padding has the column -1, and comes last in its row.
template <numeric_value Value, index_value Index = std::int32_t>
[[nodiscard]] ell_matrix<Value, Index> wrap_ell(const context& ctx, std::size_t rows,
                                                std::size_t cols, std::size_t width,
                                                std::size_t pitch, const ell_buffers& arrays) {
    return detail::access::wrap<ell_matrix<Value, Index>>(
        detail::wrapper::of<Value, Index>(ctx).ell(rows, cols, width, pitch, arrays));
}

/// The ELL part has the first `width` entries of each row, and the COO part the rest.
template <numeric_value Value, index_value Index = std::int32_t>
[[nodiscard]] hyb_matrix<Value, Index>
wrap_hyb(const context& ctx, std::size_t rows, std::size_t cols, std::size_t width,
         std::size_t pitch, std::size_t coo_entries, const hyb_buffers& arrays) {
    return detail::access::wrap<hyb_matrix<Value, Index>>(
        detail::wrapper::of<Value, Index>(ctx).hyb(rows, cols, width, pitch, coo_entries, arrays));
}

/// The diagonal follows the other entries in the values' buffer.
template <numeric_value Value, index_value Index = std::int32_t>
[[nodiscard]] mcsr_matrix<Value, Index> wrap_mcsr(const context& ctx, std::size_t rows,
                                                  std::size_t off_diagonal_entries,
                                                  const csr_buffers& arrays) {
    return detail::access::wrap<mcsr_matrix<Value, Index>>(
        detail::wrapper::of<Value, Index>(ctx).mcsr(rows, off_diagonal_entries, arrays));
}

/// The offsets and the columns count cells. What a cell has past the matrix's edge is ignored.
template <numeric_value Value, index_value Index = std::int32_t>
[[nodiscard]] bsr_matrix<Value, Index>
wrap_bsr(const context& ctx, std::size_t rows, std::size_t cols, std::size_t block_size,
         std::size_t cells, cell_order order, const csr_buffers& arrays) {
    return detail::access::wrap<bsr_matrix<Value, Index>>(
        detail::wrapper::of<Value, Index>(ctx).bsr(rows, cols, block_size, cells, order, arrays));
}

/// The handles are the matrix's for as long as it lives, and null where an array is empty. Only the
/// values may be written, and only if the matrix is not const.
template <class Value, class Index>
[[nodiscard]] csr_buffers buffers_of(const csr_matrix<Value, Index>& a) {
    const detail::csr_storage& own = detail::storage_of(a);
    return {own.kept_pattern().row_offsets.memory(), own.kept_pattern().columns.memory(),
            own.values.memory()};
}
template <class Value, class Index>
[[nodiscard]] coo_buffers buffers_of(const coo_matrix<Value, Index>& a) {
    const detail::coo_storage& own = detail::storage_of(a);
    return {own.row_indices().memory(), own.columns.memory(), own.values.memory()};
}
template <class Value, class Index>
[[nodiscard]] ell_buffers buffers_of(const ell_matrix<Value, Index>& a) {
    const detail::ell_storage& own = detail::storage_of(a);
    return {own.columns.memory(), own.values.memory()};
}
template <class Value, class Index>
[[nodiscard]] hyb_buffers buffers_of(const hyb_matrix<Value, Index>& a) {
    const detail::hyb_storage& own = detail::storage_of(a);
    return {own.tail.rows().memory(), own.columns.memory(), own.values.memory()};
}
template <class Value, class Index>
[[nodiscard]] csr_buffers buffers_of(const mcsr_matrix<Value, Index>& a) {
    const detail::mcsr_storage& own = detail::storage_of(a);
    return {own.off_diagonal.row_offsets.memory(), own.off_diagonal.columns.memory(),
            own.values.memory()};
}
template <class Value, class Index>
[[nodiscard]] csr_buffers buffers_of(const bsr_matrix<Value, Index>& a) {
    const detail::bsr_storage& own = detail::storage_of(a);
    return {own.cells.pattern.row_offsets.memory(), own.cells.pattern.columns.memory(),
            own.values.memory()};
}
template <template <numeric_value, index_value> class Format, class Value, class Index>
[[nodiscard]] auto buffers_of(Format<Value, Index>& a) {
    detail::storage_of(a).changes_unseen = true;
    return buffers_of(std::as_const(a));
}

} // namespace sparsecl

#ifndef SPARSECL_COMPILED
#include "sparse_wrapping.ipp"
#endif
