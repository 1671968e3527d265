// A system's arrays in host memory, without their types.
#pragma once

#include "../formats/csr_pattern.hpp"
#include "../host/assembly.hpp"

#include <span>

namespace sparsecl::detail {

struct host_values {
    template <floating_value Value>
    explicit host_values(std::span<const Value> values)
        : data(values.data()), size(values.size()), type(tag_of<Value>) {}

    const void* data;
    std::size_t size;
    type_tag type;

    /// These two are for double precision. A complex value is two reals.
    [[nodiscard]] std::span<const double> reals() const {
        return {static_cast<const double*>(data), type.is_complex() ? 2 * size : size};
    }
    [[nodiscard]] double magnitude(std::size_t k) const {
        const std::span<const double> all = reals();
        return type.is_complex() ? std::hypot(all[2 * k], all[2 * k + 1]) : std::abs(all[k]);
    }
};

/// Of a host_csr in stored form, which has to outlive it.
struct host_matrix_view {
    template <class Value, class Index>
    explicit host_matrix_view(const host_csr<Value, Index>& a)
        : rows(a.rows), cols(a.cols), type(tag_of<Value>), values(std::span(a.values)),
          index_(tag_of<Index>), row_offsets_(a.row_offsets.data()), columns_(a.columns.data()) {}

    std::size_t rows;
    std::size_t cols;
    type_tag type;
    host_values values;

    [[nodiscard]] std::size_t row_start(std::size_t row) const {
        return static_cast<std::size_t>(index_.bytes == 4
                                            ? static_cast<const std::int32_t*>(row_offsets_)[row]
                                            : static_cast<const std::int64_t*>(row_offsets_)[row]);
    }

    /// Waits.
    [[nodiscard]] csr_pattern pattern_on(const context& ctx) const {
        return {rows, cols, buffer::from_host(ctx, index_, rows + 1, row_offsets_),
                buffer::from_host(ctx, index_, values.size, columns_)};
    }

private:
    type_tag index_;
    const void* row_offsets_;
    const void* columns_;
};

/// Validates `a`, and calls `use` with a view of it, or of a copy that is sorted and summed.
template <class Value, class Index, class Use>
auto with_stored_form(const host_csr<Value, Index>& a, Use use) {
    if (validate_csr(a.rows, a.cols, std::span(a.row_offsets), std::span(a.columns), a.nnz()))
        return use(host_matrix_view(a));
    host_csr<Value, Index> sorted = a;
    sort_and_merge_rows(sorted);
    return use(host_matrix_view(sorted));
}

} // namespace sparsecl::detail
