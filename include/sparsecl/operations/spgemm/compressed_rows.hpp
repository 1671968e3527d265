// The rows of B as the hash tables take them: compressed into column sets where that pays.
#pragma once

#include "../../formats/row_reader.hpp"

namespace sparsecl::detail::spgemm {

/// See kernels/operations/spgemm/compress.cl.
class compressed_rows {
public:
    /// Waits if the product is large.
    compressed_rows(const pattern_handle& a, const row_reader& b);

    /// If they are compressed, `columns` holds the sets, of 8 bytes each.
    [[nodiscard]] const row_reader& rows() const { return rows_; }
    [[nodiscard]] bool is_compressed() const { return is_compressed_; }

    [[nodiscard]] std::size_t chunk_width() const;

private:
    /// Each row must be used often, and none may keep its work-item for long.
    static bool may_pay(const pattern_handle& a, const pattern_outline& b);

    void compress(const pattern_handle& a);

    row_reader rows_;
    bool is_compressed_ = false;
};

} // namespace sparsecl::detail::spgemm

#ifndef SPARSECL_COMPILED
#include "compressed_rows.ipp"
#endif
