// A system's arrays in host memory, without their types.
#pragma once

#include "../formats/host_pattern.hpp"
#include "../host/assembly.hpp"

#include <span>

namespace sparsecl::detail {

/// A copy that lies in the given order.
template <class Value>
host_dense<Value> in_order(const host_dense<Value>& a, layout order) {
    validate_dense(a.rows, a.cols, a.values.size());
    host_dense<Value> copy{a.rows, a.cols, a.values, order};
    for (std::size_t i = 0; order != a.order && i < a.rows; ++i)
        for (std::size_t j = 0; j < a.cols; ++j) copy(i, j) = a(i, j);
    return copy;
}

struct host_values {
    template <floating_value Value>
    explicit host_values(std::span<const Value> values)
        : data(values.data()), size(values.size()), type(tag_of<Value>) {}

    const void* data;
    std::size_t size;
    type_tag type;

    [[nodiscard]] host_values part(std::size_t first, std::size_t count) const {
        host_values some = *this;
        some.data = static_cast<const std::byte*>(data) + first * type.bytes;
        some.size = count;
        return some;
    }

    /// In scratch memory. Waits.
    [[nodiscard]] strided uploaded(const context& ctx) const {
        strided copy = strided::whole(buffer::scratch(ctx, type, size));
        upload(data, size, copy);
        return copy;
    }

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
        : pattern(a), values(std::span(a.values)) {}

    /// Waits.
    [[nodiscard]] csr_arrays uploaded(const context& ctx) const {
        return pattern.uploaded(ctx, values.type, values.data);
    }

    host_pattern pattern;
    host_values values;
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
