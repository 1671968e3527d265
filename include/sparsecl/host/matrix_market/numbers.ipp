// The bodies of numbers.hpp.
#pragma once

#include "numbers.hpp"

#include <algorithm>

namespace sparsecl::detail::matrix_market {

SPARSECL_BODY std::string_view take_number_word(line_reader& in, std::string_view what) {
    std::string_view word = in.word();
    if (word.empty()) in.refuse({"the line ends where ", what, " should be"});
    if (word.size() > 1 && word[0] == '+' && word[1] != '-') word.remove_prefix(1);
    return word;
}

SPARSECL_NOINLINE inline std::int64_t take_unusual_integer(line_reader& in, std::string_view what) {
    const std::string_view word = take_number_word(in, what);
    std::int64_t number = 0;
    const std::errc status = parse_word(word, number);
    if (status == std::errc::result_out_of_range)
        in.refuse({what, " is ", excerpt(word), ", which does not fit in 64 bits"});
    if (status != std::errc{}) in.refuse({what, " must be an integer, not ", excerpt(word)});
    return number;
}

SPARSECL_BODY std::int64_t take_integer(line_reader& in, std::string_view what) {
    std::int64_t number = 0;
    return take_plain(in, number) ? number : take_unusual_integer(in, what);
}

SPARSECL_BODY std::string respelled(std::string_view word) {
    std::string spelled = lower_case(word);
    std::replace(spelled.begin(), spelled.end(), 'd', 'e');
    return spelled;
}

SPARSECL_BODY bool is_below_one(std::string_view number) {
    const std::size_t letter = std::min(number.find('e'), number.size());
    const std::size_t point = std::min(number.find('.'), letter);
    std::string_view exponent = number.substr(std::min(letter + 1, number.size()));
    if (exponent.starts_with('+')) exponent.remove_prefix(1);
    std::int64_t power = 0;
    if (parse_word(exponent, power) == std::errc::result_out_of_range)
        return exponent.starts_with('-');
    const auto first_digit = static_cast<std::int64_t>(number.find_first_of("123456789"));
    return power < first_digit - static_cast<std::int64_t>(point);
}

SPARSECL_BODY bool is_at_lone_number(line_reader& in) {
    std::string_view line = in.ahead();
    line = line.substr(0, line.find_first_of("%\r\n"));
    line = line.substr(0, line.find_last_not_of(" \t") + 1);
    if (line.starts_with('+')) line.remove_prefix(1);
    double number = 0;
    return parse_word(respelled(line), number) != std::errc::invalid_argument;
}

} // namespace sparsecl::detail::matrix_market
