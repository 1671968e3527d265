// Builds messages from words and integers, and compares names, whatever the locale.
#pragma once

#include "attributes.hpp"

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

    void append_to(std::string& out) const;

private:
    std::string_view words_;
    bool is_number_ = false;
    std::uint64_t magnitude_ = 0;
};

using text_pieces = std::initializer_list<text_piece>;

void append(std::string& out, text_pieces pieces);

std::string join(text_pieces pieces);

template <class Error>
[[noreturn]] SPARSECL_NOINLINE void fail(text_pieces message) {
    throw Error(join(message));
}

std::string lower_case(std::string_view text);

/// Foreign text made fit for a one-line message: quoted, shortened, printable.
std::string excerpt(std::string_view text);

/// To six digits.
std::string short_number(double value);

} // namespace sparsecl::detail

#ifndef SPARSECL_COMPILED
#include "text.ipp"
#endif
