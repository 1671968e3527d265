// Builds messages from words and integers, and compares names, whatever the locale.
#pragma once

#include "attributes.hpp"

#include <array>
#include <charconv>
#include <concepts>
#include <cstdint>
#include <initializer_list>
#include <string>
#include <string_view>

namespace sparsecl::detail {

/// One argument of join(). Trivial to build, so that a throw site compiles to very little code.
class text_piece {
public:
    // NOLINTBEGIN(google-explicit-constructor)
    text_piece(const char* words) : words_(words) {}
    text_piece(std::string_view words) : words_(words) {}
    text_piece(const std::string& words) : words_(words) {}
    template <std::signed_integral Integer>
    text_piece(Integer n)
        : words_(n < 0 ? "-" : ""), is_number_(true),
          magnitude_(n < 0 ? 0 - static_cast<std::uint64_t>(n) : static_cast<std::uint64_t>(n)) {}
    template <std::unsigned_integral Integer>
    text_piece(Integer n) : is_number_(true), magnitude_(n) {}
    // NOLINTEND(google-explicit-constructor)

    void append_to(std::string& out) const {
        out += words_;
        std::array<char, 20> digits{};
        if (is_number_)
            out.append(digits.data(),
                       std::to_chars(digits.data(), digits.data() + digits.size(), magnitude_).ptr);
    }

private:
    std::string_view words_;
    bool is_number_ = false;
    std::uint64_t magnitude_ = 0;
};

using text_pieces = std::initializer_list<text_piece>;

SPARSECL_NOINLINE inline void append(std::string& out, text_pieces pieces) {
    for (const text_piece& piece : pieces) piece.append_to(out);
}

SPARSECL_NOINLINE inline std::string join(text_pieces pieces) {
    std::string out;
    append(out, pieces);
    return out;
}

template <class Error>
[[noreturn]] SPARSECL_NOINLINE void fail(text_pieces message) {
    throw Error(join(message));
}

SPARSECL_NOINLINE inline std::string lower_case(std::string_view text) {
    std::string out(text);
    for (char& c : out)
        if (c >= 'A' && c <= 'Z') c = static_cast<char>(c - 'A' + 'a');
    return out;
}

/// Foreign text made fit for a one-line message: quoted, shortened, printable.
SPARSECL_COLD inline std::string excerpt(std::string_view text) {
    constexpr std::size_t longest = 40;
    std::string shown(text.substr(0, longest));
    for (char& c : shown)
        if (c < ' ' || c > '~') c = '?';
    return join({"'", shown, text.size() > longest ? "...'" : "'"});
}

} // namespace sparsecl::detail
