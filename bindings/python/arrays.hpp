// NumPy's arrays as the library's untyped operands. The Python side has converted them.
#pragma once

#include <nanobind/ndarray.h>

#include <sparsecl/automatic/host_operands.hpp>
#include <sparsecl/automatic/problem_data.hpp>

namespace sparsecl::python {

namespace nb = nanobind;

using list = nb::ndarray<nb::ro, nb::ndim<1>, nb::c_contig, nb::device::cpu>;
using columns = nb::ndarray<nb::ro, nb::ndim<2>, nb::f_contig, nb::device::cpu>;
using result_columns = nb::ndarray<nb::ndim<2>, nb::f_contig, nb::device::cpu>;
/// The rows, the columns, and SciPy's indptr, indices and data.
using csr = std::tuple<std::size_t, std::size_t, list, list, list>;
/// As problem_data.
using extras = std::tuple<std::optional<columns>, std::optional<columns>, std::optional<csr>,
                          std::optional<csr>>;

/// Calls `use` with a zero of the array's type.
template <class Array, class Use>
auto with_value_type(const Array& array, Use use) {
    if (array.dtype() == nb::dtype<float>()) return use(float{});
    if (array.dtype() == nb::dtype<double>()) return use(double{});
    if (array.dtype() == nb::dtype<std::complex<float>>()) return use(std::complex<float>{});
    return use(std::complex<double>{});
}

template <class Array>
detail::host_values values_of(const Array& array) {
    const auto tag = []<class Value>(Value) { return detail::tag_of<Value>; };
    return {array.data(), array.size(), with_value_type(array, tag)};
}

template <class Element>
std::span<const Element> span_of(const list& array) {
    return {static_cast<const Element*>(array.data()), array.size()};
}

/// Validates the arrays, and calls `use` with a host_matrix_view of them.
template <class Use>
auto with_matrix(const csr& a, Use use) {
    const auto with_types = [&]<class Value, class Index>(Value, Index) {
        const auto& [rows, cols, offsets, indices, values] = a;
        return detail::with_stored_form(rows, cols, span_of<Index>(offsets),
                                        span_of<Index>(indices), span_of<Value>(values), use);
    };
    return with_value_type(std::get<4>(a), [&](auto value) {
        return std::get<3>(a).itemsize() == 4 ? with_types(value, std::int32_t{})
                                              : with_types(value, std::int64_t{});
    });
}

inline detail::csr_arrays uploaded(const context& ctx, const csr& a) {
    return with_matrix(a, [&](const detail::host_matrix_view& view) { return view.uploaded(ctx); });
}

inline detail::dense_block uploaded(const context& ctx, const columns& a) {
    return values_of(a).uploaded(ctx, a.shape(0), a.shape(1));
}

inline detail::given_data uploaded(const context& ctx, const extras& data) {
    const auto if_given = [&](const auto& part) {
        return part ? std::optional(uploaded(ctx, *part)) : std::nullopt;
    };
    const auto& [coordinates, near_null, gradient, mass] = data;
    return {if_given(coordinates), if_given(near_null), if_given(gradient), if_given(mass)};
}

/// Calls `fill` with a block on the device, which then becomes `y`.
template <class Fill>
void compute_into(const context& ctx, const result_columns& y, Fill fill) {
    const auto block = detail::dense_block::scratch(ctx, values_of(y).type, y.shape(0), y.shape(1),
                                                    layout::column_major);
    fill(block);
    detail::download(block, y.data());
}

} // namespace sparsecl::python
