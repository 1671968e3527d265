// Reads the numbers of a Matrix Market file, exactly and whatever the locale.
#pragma once

#include "lines.hpp"

#include <charconv>
#include <cmath>
#include <utility>

namespace sparsecl::detail::matrix_market {

/// Takes the next word if it is a Number as C++ spells it, which nearly every word is.
template <class Number>
bool take_plain(line_reader& in, Number& number) {
    const std::string_view text = in.ahead();
    const auto [end, status] = std::from_chars(text.data(), text.data() + text.size(), number);
    return status == std::errc{} && in.accept_until(end);
}

/// Takes the next word, which must exist, without a leading plus.
std::string_view take_number_word(line_reader& in, std::string_view what);

template <class Number>
std::errc parse_word(std::string_view word, Number& number) {
    const auto [end, status] = std::from_chars(word.data(), word.data() + word.size(), number);
    return end == word.data() + word.size() ? status : std::errc::invalid_argument;
}

std::int64_t take_integer(line_reader& in, std::string_view what);

/// With Fortran's exponent letter as C++ spells it.
std::string respelled(std::string_view word);

/// Whether a number that is out of some type's range is too small for it, and not too large.
bool is_below_one(std::string_view number);

template <std::floating_point Real>
SPARSECL_NOINLINE Real take_unusual_real(line_reader& in) {
    const std::string_view word = take_number_word(in, "a value");
    const std::string spelled = respelled(word);
    Real number = 0;
    const std::errc status = parse_word(spelled, number);
    if (status == std::errc{}) return number;
    if (status != std::errc::result_out_of_range)
        in.refuse({"a value must be a number, not ", excerpt(word)});
    // Too small is rounded like any other number. Too large is refused.
    if (!is_below_one(spelled))
        in.refuse({"the value ", excerpt(word), " is outside the range of ",
                   sizeof(Real) == sizeof(float) ? "float" : "double"});
    return spelled.starts_with('-') ? -Real{} : Real{};
}

/// Whether the rest of the line is one number. Takes nothing.
bool is_at_lone_number(line_reader& in);

/// A number from a file of real values, or if `is_integer_file` of integers, as a Number.
template <class Number>
Number take_number(line_reader& in, bool is_integer_file) {
    if constexpr (std::floating_point<Number>) {
        if (is_integer_file) return static_cast<Number>(take_integer(in, "a value"));
        Number number = 0;
        return take_plain(in, number) ? number : take_unusual_real<Number>(in);
    } else {
        std::int64_t number = 0;
        if (is_integer_file) {
            number = take_integer(in, "a value");
        } else if (!take_plain(in, number)) {
            const auto real = take_number<double>(in, false);
            if (std::trunc(real) != real || std::abs(real) >= 0x1p53)
                in.refuse({"the value is no exact integer; read the file as float or double"});
            number = static_cast<std::int64_t>(real);
        }
        if (!std::in_range<Number>(number))
            in.refuse({"the value ", number, " does not fit in a 32-bit integer"});
        return static_cast<Number>(number);
    }
}

} // namespace sparsecl::detail::matrix_market

#ifndef SPARSECL_COMPILED
#include "numbers.ipp"
#endif
