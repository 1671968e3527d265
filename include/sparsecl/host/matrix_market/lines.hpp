// Splits a stream into numbered lines, and lines into words.
#pragma once

#include "../../core/text.hpp"

#include <cstddef>
#include <istream>
#include <optional>

namespace sparsecl::detail::matrix_market {

inline constexpr std::string_view plain_text = "in uncompressed ASCII or UTF-8 text";

/// A cursor over the text. LF, CRLF and a bare CR all end a line. The current line is always in
/// memory as a whole, with its line end, so that scanning it needs no other bound.
class line_reader {
public:
    /// `name` is how messages refer to the input, and may be empty. `forms` says how a file may
    /// come.
    line_reader(std::istream& in, std::string name, std::string_view forms = plain_text);
    line_reader(const line_reader&) = delete;
    line_reader& operator=(const line_reader&) = delete;
    ~line_reader() = default;

    [[noreturn]] void refuse(text_pieces cause) const;
    [[noreturn]] void refuse_line(std::size_t line, text_pieces cause) const;

    /// Quotes nothing, since the input may be any bytes.
    [[noreturn]] void refuse_format() const;

    [[nodiscard]] std::size_t line() const { return line_; }

    /// Moves to the first word from here on, past blank lines. False at the end of the input.
    bool find_word();

    /// The same, and past the lines that start with one of the `comment_marks`.
    bool find_data(std::string_view comment_marks = "%");
    void skip_line();

    /// The rest of the text from this line's next word on.
    std::string_view ahead();
    /// Moves to `end` if a word ends there.
    bool accept_until(const char* end);
    /// Takes this line's next word; empty if there is none.
    std::string_view word();
    /// Whether the rest of the line has more than a comment.
    bool has_word();
    void end_line(std::string_view after);

    /// The bytes from here to the end of the input, if the stream can tell.
    std::optional<std::size_t> bytes_left();

private:
    /// Reads on after the last whole line. False if nothing is left.
    bool refill();

    /// Goes to the stream's buffer, so that the stream's flags and exception mask play no part.
    std::size_t read(char* to, std::size_t count);

    std::streambuf* source_;
    std::string name_;
    std::string_view forms_;
    std::string text_;
    const char* at_ = nullptr;
    const char* lines_end_ = nullptr;
    const char* filled_end_ = nullptr;
    std::size_t line_ = 1;
    bool after_return_ = false;
    bool exhausted_ = false;
};

} // namespace sparsecl::detail::matrix_market

#ifndef SPARSECL_COMPILED
#include "lines.ipp"
#endif
