// The bodies of number.hpp.
#pragma once

#include "number.hpp"

#include <cmath>

namespace sparsecl::detail {

SPARSECL_BODY number number::as(type_tag type, std::string_view what) const {
    number result = *this;
    result.type_ = type;
    if (type.kind != type_tag::family::complex && value_.imag() != 0)
        fail<invalid_argument>({what, " is complex, and the values are not"});
    if (type.kind != type_tag::family::integer) return result;

    const std::int64_t most = type.bytes == 4 ? INT32_MAX : INT64_MAX;
    const double real = value_.real();
    bool fits = true;
    if (std::isinf(real))
        result.whole_ = real > 0 ? most : -most - 1;
    else if (type_.kind != type_tag::family::integer) {
        fits = real == std::trunc(real) && real >= -0x1p63 && real < 0x1p63;
        result.whole_ = fits ? static_cast<std::int64_t>(real) : 0;
    }
    if (!fits || result.whole_ > most || result.whole_ < -most - 1)
        fail<invalid_argument>({what, " is no integer of ", 8 * type.bytes, " bits"});
    return result;
}

SPARSECL_BODY scalar number::bits() const {
    const bool is_wide = type_.real_part().bytes == 8;
    switch (type_.kind) {
    case type_tag::family::integer: return is_wide ? scalar(whole_) : scalar(get<std::int32_t>());
    case type_tag::family::real: return is_wide ? scalar(get<double>()) : scalar(get<float>());
    default: return is_wide ? scalar(value_) : scalar(get<std::complex<float>>());
    }
}

SPARSECL_BODY bool number::is_same_as(const number& other) const {
    return *this == other && std::signbit(value_.real()) == std::signbit(other.value_.real()) &&
           std::signbit(value_.imag()) == std::signbit(other.value_.imag());
}

} // namespace sparsecl::detail
