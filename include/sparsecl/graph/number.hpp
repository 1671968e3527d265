// A number of any value type, for what untyped operators carry: parameters, identities and fills.
#pragma once

#include "../core/error.hpp"
#include "../core/text.hpp"
#include "../core/types.hpp"

#include <cmath>

namespace sparsecl::detail {

class number {
public:
    // NOLINTBEGIN(google-explicit-constructor)
    template <std::integral T>
    number(T value)
        : type_(sizeof(T) < 4 || std::same_as<T, std::int32_t> ? tag_of<std::int32_t>
                                                               : tag_of<std::int64_t>),
          whole_(static_cast<std::int64_t>(value)), value_(static_cast<double>(value)) {
        if (value > 0 && whole_ < 0) fail<overflow_error>({value, " is more than 63 bits hold"});
    }
    template <floating_value T>
    number(T value) : type_(tag_of<T>), value_(value) {}
    // NOLINTEND(google-explicit-constructor)

    [[nodiscard]] type_tag type() const { return type_; }

    /// The infinities become the ends of an integer type. Throws, naming `what` the number is, if
    /// more than rounding would be lost.
    SPARSECL_NOINLINE [[nodiscard]] number as(type_tag type, std::string_view what) const {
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

    /// For the type that it has.
    template <numeric_value T>
    [[nodiscard]] T get() const {
        if constexpr (std::integral<T>)
            return static_cast<T>(whole_);
        else if constexpr (is_complex<T>)
            return T(value_);
        else
            return static_cast<T>(value_.real());
    }

    SPARSECL_NOINLINE [[nodiscard]] scalar bits() const {
        const bool is_wide = type_.real_part().bytes == 8;
        switch (type_.kind) {
        case type_tag::family::integer:
            return is_wide ? scalar(whole_) : scalar(get<std::int32_t>());
        case type_tag::family::real: return is_wide ? scalar(get<double>()) : scalar(get<float>());
        default: return is_wide ? scalar(value_) : scalar(get<std::complex<float>>());
        }
    }

    bool operator==(const number&) const = default;
    /// Tells the two zeros apart.
    [[nodiscard]] bool is_same_as(const number& other) const {
        return *this == other && std::signbit(value_.real()) == std::signbit(other.value_.real()) &&
               std::signbit(value_.imag()) == std::signbit(other.value_.imag());
    }

private:
    type_tag type_;
    std::int64_t whole_ = 0;
    std::complex<double> value_;
};

} // namespace sparsecl::detail
