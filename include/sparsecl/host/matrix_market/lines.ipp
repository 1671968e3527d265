// The bodies of lines.hpp.
#pragma once

#include "lines.hpp"

#include "../../core/error.hpp"

#include <algorithm>
#include <cstring>
#include <utility>

namespace sparsecl::detail::matrix_market {

inline constexpr std::size_t longest_line = std::size_t{1} << 20U;

constexpr bool is_blank(char c) {
    return c == ' ' || c == '\t';
}

constexpr bool is_line_end(char c) {
    return c == '\n' || c == '\r';
}

SPARSECL_BODY line_reader::line_reader(std::istream& in, std::string name, std::string_view forms)
    : source_(in.rdbuf()), name_(std::move(name)), forms_(forms), text_(longest_line / 32, '\0') {
    if (!in) fail<io_error>({"cannot read the stream: it is closed or has failed"});
    at_ = lines_end_ = filled_end_ = text_.data();
    refill();
    if (std::string_view(at_, 3) == "\xEF\xBB\xBF") at_ += 3;
}

SPARSECL_BODY void line_reader::refuse(text_pieces cause) const {
    refuse_line(line_, cause);
}

SPARSECL_BODY void line_reader::refuse_line(std::size_t line, text_pieces cause) const {
    throw parse_error(join({name_, name_.empty() ? "" : ", ", "line ", line, ": ", join(cause)}),
                      line);
}

SPARSECL_BODY void line_reader::refuse_format() const {
    refuse({"this is not a Matrix Market file, which starts with %%MatrixMarket and is read ",
            forms_});
}

SPARSECL_BODY bool line_reader::find_word() {
    for (; at_ != lines_end_ || refill(); ++at_) {
        const bool after_return = std::exchange(after_return_, *at_ == '\r');
        if (*at_ == '\r' || (*at_ == '\n' && !after_return)) ++line_;
        if (!is_blank(*at_) && !is_line_end(*at_)) return true;
    }
    return false;
}

SPARSECL_BODY bool line_reader::find_data(std::string_view comment_marks) {
    while (find_word()) {
        if (std::find(comment_marks.begin(), comment_marks.end(), *at_) == comment_marks.end())
            return true;
        skip_line();
    }
    return false;
}

SPARSECL_BODY void line_reader::skip_line() {
    while (!is_line_end(*at_)) ++at_;
}

SPARSECL_BODY std::string_view line_reader::ahead() {
    while (is_blank(*at_)) ++at_;
    return {at_, static_cast<std::size_t>(lines_end_ - at_)};
}

SPARSECL_BODY bool line_reader::accept_until(const char* end) {
    if (!is_blank(*end) && !is_line_end(*end) && *end != '%') return false;
    at_ = end;
    return true;
}

SPARSECL_BODY std::string_view line_reader::word() {
    const char* const start = ahead().data();
    while (*at_ == '%') ++at_; // as in the banner; any later one starts a comment
    while (!accept_until(at_)) ++at_;
    return {start, static_cast<std::size_t>(at_ - start)};
}

SPARSECL_BODY bool line_reader::has_word() {
    const char next = ahead().front();
    return !is_line_end(next) && next != '%';
}

SPARSECL_BODY void line_reader::end_line(std::string_view after) {
    if (has_word()) refuse({"unexpected ", excerpt(word()), " after ", after});
}

SPARSECL_BODY std::optional<std::size_t> line_reader::bytes_left() {
    const auto buffered = static_cast<std::size_t>(filled_end_ - at_);
    if (exhausted_) return buffered;
    const std::streampos here = source_->pubseekoff(0, std::ios::cur, std::ios::in);
    if (here < 0) return {};
    const std::streampos end = source_->pubseekoff(0, std::ios::end, std::ios::in);
    if (end < 0) return {};
    source_->pubseekpos(here, std::ios::in);
    return buffered + static_cast<std::size_t>(end - here);
}

SPARSECL_BODY bool line_reader::refill() {
    if (exhausted_) return false;
    auto size = static_cast<std::size_t>(filled_end_ - lines_end_);
    std::memmove(text_.data(), lines_end_, size);
    do {
        if (size > longest_line && line_ == 1 && text_[0] != '%') refuse_format();
        if (size > longest_line) refuse({"the line is longer than ", longest_line, " bytes"});
        text_.resize(std::clamp(2 * size + 2, text_.size(), longest_line + 2));
        const std::size_t room = text_.size() - 1 - size; // one is kept for a last line's end
        const std::size_t got = read(text_.data() + size, room);
        size += got;
        exhausted_ = got < room;
        if (exhausted_ && (size == 0 || !is_line_end(text_[size - 1]))) text_[size++] = '\n';
        at_ = text_.data();
        lines_end_ = filled_end_ = at_ + size;
        while (lines_end_ != at_ && !is_line_end(lines_end_[-1])) --lines_end_;
    } while (lines_end_ == at_);
    return true;
}

SPARSECL_BODY std::size_t line_reader::read(char* to, std::size_t count) {
    try {
        return static_cast<std::size_t>(source_->sgetn(to, static_cast<std::streamsize>(count)));
    } catch (const std::ios::failure& failure) {
        fail<io_error>({"cannot read ", name_.empty() ? "the stream" : std::string_view(name_),
                        ": ", failure.code().message()});
    }
}

} // namespace sparsecl::detail::matrix_market
