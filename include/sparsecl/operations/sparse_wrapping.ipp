// The bodies of sparse_wrapping.hpp.
#pragma once

#include "sparse_wrapping.hpp"

#include "../dense/strided_operations.hpp"
#include "../opencl/foreign_memory.hpp"
#include "device_validation.hpp"

namespace sparsecl::detail {

template <class Storage, class... Arguments>
std::shared_ptr<Storage> around_foreign(Arguments&&... arguments) {
    auto storage = new_shared<Storage>(std::forward<Arguments>(arguments)...);
    storage->changes_unseen = true;
    storage->is_read_only = storage->values.size() != 0 && is_read_only(storage->values.memory());
    return storage;
}

SPARSECL_BODY std::shared_ptr<csr_storage>
wrapper::csr(std::size_t rows, std::size_t cols, std::size_t nnz, const csr_buffers& arrays) const {
    require_countable(rows, cols, nnz);
    const csr_arrays given{pattern(rows, cols, nnz, arrays),
                           values(arrays.values, nnz, {arrays.row_offsets, arrays.columns})};
    validate_on_device(given.pattern);
    return around_foreign<csr_storage>(given);
}

SPARSECL_BODY std::shared_ptr<coo_storage>
wrapper::coo(std::size_t rows, std::size_t cols, std::size_t nnz, const coo_buffers& arrays) const {
    require_countable(rows, cols, nnz);
    const buffer row_indices = indices(arrays.rows, nnz, "rows");
    const buffer columns = indices(arrays.columns, nnz, "columns");
    const buffer given = values(arrays.values, nnz, {arrays.rows, arrays.columns});
    return around_foreign<coo_storage>(
        csr_arrays{validate_coo(rows, cols, row_indices, columns), given}, row_indices);
}

SPARSECL_BODY std::shared_ptr<ell_storage> wrapper::ell(std::size_t rows, std::size_t cols,
                                                        std::size_t width, std::size_t pitch,
                                                        const ell_buffers& arrays) const {
    const ell_part layout = checked_layout(rows, cols, width, pitch);
    const buffer columns = indices(arrays.columns, layout.slots(), "columns");
    const buffer given = values(arrays.values, layout.slots(), {arrays.columns});
    return around_foreign<ell_storage>(validate_ell(rows, cols, layout, columns), layout, columns,
                                       given);
}

SPARSECL_BODY std::shared_ptr<hyb_storage> wrapper::hyb(std::size_t rows, std::size_t cols,
                                                        std::size_t width, std::size_t pitch,
                                                        std::size_t coo_entries,
                                                        const hyb_buffers& arrays) const {
    require_countable(rows, cols, coo_entries);
    const ell_part head = checked_layout(rows, cols, width, pitch);
    const std::size_t start = head.tail_start();
    const std::size_t slots = coo_entries == 0 ? head.slots() : start + coo_entries;
    const buffer coo_rows = indices(arrays.coo_rows, coo_entries, "rows");
    const buffer columns = indices(arrays.columns, slots, "columns");
    const buffer given = values(arrays.values, slots, {arrays.coo_rows, arrays.columns});
    const csr_pattern tail =
        validate_coo(rows, cols, coo_rows, scratch_copy({columns, start, coo_entries}).storage);
    return around_foreign<hyb_storage>(
        validate_ell(rows, cols, head, columns, tail), head,
        coo_part(tail.row_offsets.clone(), coo_rows, value_, {start, start}), columns, given);
}

SPARSECL_BODY std::shared_ptr<mcsr_storage>
wrapper::mcsr(std::size_t rows, std::size_t off_diagonal_entries, const csr_buffers& arrays) const {
    require_countable(rows, rows, off_diagonal_entries);
    require_index_holds(index_, off_diagonal_entries + rows, "entries");
    const csr_pattern others = pattern(rows, rows, off_diagonal_entries, arrays);
    const buffer given =
        values(arrays.values, off_diagonal_entries + rows, {arrays.row_offsets, arrays.columns});
    validate_off_diagonal(others);
    return around_foreign<mcsr_storage>(others, given);
}

SPARSECL_BODY std::shared_ptr<bsr_storage> wrapper::bsr(std::size_t rows, std::size_t cols,
                                                        std::size_t block_size, std::size_t cells,
                                                        cell_order order,
                                                        const csr_buffers& arrays) const {
    require_countable(rows, cols, cells);
    require_block_size(block_size);
    const cell_layout own(block_size, pattern(divide_up(rows, block_size),
                                              divide_up(cols, block_size), cells, arrays));
    const buffer given = values(arrays.values, saturating_product(cells, block_size * block_size),
                                {arrays.row_offsets, arrays.columns});
    check_cells([&] { validate_on_device(own.pattern); });
    return around_foreign<bsr_storage>(rows, cols, own, order, given);
}

SPARSECL_BODY void wrapper::require_countable(std::size_t rows, std::size_t cols,
                                              std::size_t entries) const {
    require_index_holds(index_, rows, "rows");
    require_index_holds(index_, cols, "columns");
    require_index_holds(index_, entries, "entries");
}

SPARSECL_BODY ell_part wrapper::checked_layout(std::size_t rows, std::size_t cols,
                                               std::size_t width, std::size_t pitch) const {
    require_countable(rows, cols, width);
    require_index_holds(index_, pitch, "elements between a row's slots");
    if (pitch < rows)
        fail<dimension_error>({rows, " rows need a pitch of at least that, not ", pitch});
    if (cols == 0 && width != 0)
        fail<dimension_error>({"a matrix without columns has the width 0, not ", width});
    ell_part layout(rows, width);
    layout.pitch = pitch;
    require_index_holds<std::int64_t>(layout.slots(), "slots");
    return layout;
}

SPARSECL_BODY buffer wrapper::indices(cl_mem memory, std::size_t count,
                                      std::string_view what) const {
    return buffer::foreign(*ctx_, index_, count, memory, what);
}

SPARSECL_BODY csr_pattern wrapper::pattern(std::size_t rows, std::size_t cols, std::size_t entries,
                                           const csr_buffers& arrays) const {
    return {rows, cols, indices(arrays.row_offsets, rows + 1, "row offsets"),
            indices(arrays.columns, entries, "columns")};
}

SPARSECL_BODY buffer wrapper::values(cl_mem memory, std::size_t count,
                                     std::initializer_list<cl_mem> index_buffers) const {
    buffer given = buffer::foreign(*ctx_, value_, count, memory, "values");
    if (count != 0 &&
        std::find(index_buffers.begin(), index_buffers.end(), memory) != index_buffers.end())
        fail<invalid_argument>({"the values need a buffer of their own"});
    return given;
}

} // namespace sparsecl::detail
