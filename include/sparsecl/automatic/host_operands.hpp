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
    host_values(const void* first, std::size_t count, type_tag element)
        : data(first), size(count), type(element) {}
    template <floating_value Value>
    explicit host_values(std::span<const Value> values)
        : host_values(values.data(), values.size(), tag_of<Value>) {}

    /// In a guess, null stands for zeros.
    const void* data;
    std::size_t size;
    type_tag type;

    [[nodiscard]] host_values part(std::size_t first, std::size_t count) const {
        host_values some = *this;
        if (data != nullptr) some.data = static_cast<const std::byte*>(data) + first * type.bytes;
        some.size = count;
        return some;
    }

    /// In scratch memory. Waits.
    [[nodiscard]] strided uploaded(const context& ctx) const {
        strided copy = strided::whole(buffer::scratch(ctx, type, size));
        data != nullptr ? upload(data, size, copy) : copy.storage.set_to_zero();
        return copy;
    }

    /// The same as columns that follow each other.
    [[nodiscard]] dense_block uploaded(const context& ctx, std::size_t rows,
                                       std::size_t cols) const {
        return dense_block::whole(uploaded(ctx).storage, rows, cols, layout::column_major);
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

/// Of CSR arrays in stored form, which have to outlive it.
struct host_matrix_view {
    /// Waits.
    [[nodiscard]] csr_arrays uploaded(const context& ctx) const {
        return pattern.uploaded(ctx, values.type, values.data);
    }

    host_pattern pattern;
    host_values values;
};

/// Validates CSR arrays, and calls `use` with a view of them, or of a copy that is sorted and
/// summed.
template <class Value, class Index, class Use>
auto with_stored_form(std::size_t rows, std::size_t cols, std::span<const Index> row_offsets,
                      std::span<const Index> columns, std::span<const Value> values, Use use) {
    if (validate_csr(rows, cols, row_offsets, columns, values.size()))
        return use(host_matrix_view{{rows, cols, row_offsets, columns}, host_values(values)});
    const host_csr<Value, Index> sorted = sorted_copy(rows, cols, row_offsets, columns, values);
    return use(host_matrix_view{host_pattern(sorted), host_values(std::span(sorted.values))});
}

template <class Value, class Index, class Use>
auto with_stored_form(const host_csr<Value, Index>& a, Use use) {
    return with_stored_form<Value, Index>(a.rows, a.cols, a.row_offsets, a.columns, a.values, use);
}

} // namespace sparsecl::detail
