// Operations on vectors and views. Inputs may overlap the output.
#pragma once

#include "vector.hpp"

namespace sparsecl {

template <detail::writable_vector Y>
void fill(Y&& y, detail::value_of<Y> value) {
    detail::fill_range(detail::range_of(y), detail::scalar(value));
}

/// y = x
template <detail::any_vector X>
void copy(const X& x, const detail::output_like<X>& y) {
    detail::copy_range(detail::range_of(x), detail::range_of(y));
}

/// y = alpha x + beta y. An operand whose factor is zero is not read.
template <detail::any_vector X>
void axpby(detail::value_of<X> alpha, const X& x, detail::value_of<X> beta,
           const detail::output_like<X>& y) {
    detail::axpby_range(detail::scalar(alpha), detail::range_of(x), detail::scalar(beta),
                        detail::range_of(y));
}

/// The sum of conj(x[i]) y[i]. Waits.
template <detail::any_vector X>
[[nodiscard]] detail::value_of<X> dot(const X& x, const detail::input_like<X>& y) {
    detail::value_of<X> result{};
    detail::dot_range(detail::range_of(x), detail::range_of(y), &result);
    return result;
}

/// The sum of the magnitudes. Waits.
template <detail::floating_vector X>
[[nodiscard]] auto norm1(const X& x) {
    return static_cast<detail::real_of<detail::value_of<X>>>(
        detail::reduce_magnitudes(detail::range_of(x), detail::reduction::sum));
}

/// The Euclidean norm, right even where the squares overflow or underflow. Waits.
template <detail::floating_vector X>
[[nodiscard]] auto norm2(const X& x) {
    return static_cast<detail::real_of<detail::value_of<X>>>(
        detail::euclidean_norm(detail::range_of(x)));
}

/// The largest magnitude, or NaN if there is one. Waits.
template <detail::floating_vector X>
[[nodiscard]] auto norm_inf(const X& x) {
    return static_cast<detail::real_of<detail::value_of<X>>>(
        detail::reduce_magnitudes(detail::range_of(x), detail::reduction::maximum));
}

} // namespace sparsecl
