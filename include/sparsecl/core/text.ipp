// The bodies of text.hpp.
#pragma once

#include "text.hpp"

#include <array>
#include <charconv>
#include <cstddef>

namespace sparsecl::detail {

SPARSECL_BODY void text_piece::append_to(std::string& out) const {
    out += words_;
    std::array<char, 20> digits{};
    if (is_number_)
        out.append(digits.data(),
                   std::to_chars(digits.data(), digits.data() + digits.size(), magnitude_).ptr);
}

SPARSECL_BODY void append(std::string& out, text_pieces pieces) {
    for (const text_piece& piece : pieces) piece.append_to(out);
}

SPARSECL_BODY std::string join(text_pieces pieces) {
    std::string out;
    append(out, pieces);
    return out;
}

SPARSECL_BODY std::string lower_case(std::string_view text) {
    std::string out(text);
    for (char& c : out)
        if (c >= 'A' && c <= 'Z') c = static_cast<char>(c - 'A' + 'a');
    return out;
}

SPARSECL_COLD SPARSECL_BODY std::string excerpt(std::string_view text) {
    constexpr std::size_t longest = 40;
    std::string shown(text.substr(0, longest));
    for (char& c : shown)
        if (c < ' ' || c > '~') c = '?';
    return join({"'", shown, text.size() > longest ? "...'" : "'"});
}

SPARSECL_BODY std::string short_number(double value) {
    std::array<char, 32> digits{};
    char* const start = digits.data();
    return {start,
            std::to_chars(start, start + digits.size(), value, std::chars_format::general, 6).ptr};
}

} // namespace sparsecl::detail
