// A number of any value type, for what untyped operators carry: parameters, identities and fills.
#pragma once

#include "../core/error.hpp"
#include "../core/text.hpp"
#include "../core/types.hpp"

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
    [[nodiscard]] number as(type_tag type, std::string_view what) const;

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

    [[nodiscard]] scalar bits() const;

    bool operator==(const number&) const = default;
    /// Tells the two zeros apart.
    [[nodiscard]] bool is_same_as(const number& other) const;

private:
    type_tag type_;
    std::int64_t whole_ = 0;
    std::complex<double> value_;
};

} // namespace sparsecl::detail

#ifndef SPARSECL_COMPILED
#include "number.ipp"
#endif
