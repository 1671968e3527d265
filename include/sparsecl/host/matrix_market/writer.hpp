// Writes Matrix Market text with the fewest digits that read back to the same bits.
#pragma once

#include "../host_matrix.hpp"
#include "../validation.hpp"

#include <charconv>
#include <ostream>

namespace sparsecl::detail::matrix_market {

/// Collects lines and hands them to the stream in large pieces, untouched by its locale.
class writer {
public:
    template <class Value>
    static std::string_view field_name() {
        return is_complex<Value> ? "complex" : std::integral<Value> ? "integer" : "real";
    }

    writer(std::ostream& out, std::string_view format, std::string_view field)
        : out_(&out), text_(join({"%%MatrixMarket matrix ", format, " ", field, " general\n"})) {}

    template <class... Numbers>
    void line(Numbers... numbers) {
        (put(numbers), ...);
        text_.back() = '\n';
        if (text_.size() > piece) hand_over();
    }

    void finish() {
        hand_over();
        out_->flush();
    }

private:
    static constexpr std::size_t piece = 1U << 16U;

    template <class Number>
    void put(Number number) {
        std::array<char, 32> digits{};
        text_.append(digits.data(),
                     std::to_chars(digits.data(), digits.data() + digits.size(), number).ptr);
        text_ += ' ';
    }
    template <class Real>
    void put(std::complex<Real> number) {
        put(number.real());
        put(number.imag());
    }

    void hand_over() {
        out_->write(text_.data(), static_cast<std::streamsize>(text_.size()));
        text_.clear();
    }

    std::ostream* out_;
    std::string text_;
};

template <class Value, class Index>
void write(std::ostream& out, const host_csr<Value, Index>& a) {
    validate_csr<Index>(a.rows, a.cols, a.row_offsets, a.columns, a.values.size());
    writer text(out, "coordinate", writer::field_name<Value>());
    text.line(a.rows, a.cols, a.nnz());
    for (std::size_t i = 0, k = 0; i < a.rows; ++i)
        for (; k < static_cast<std::size_t>(a.row_offsets[i + 1]); ++k)
            text.line(i + 1, a.columns[k] + 1, a.values[k]);
    text.finish();
}

template <class Value>
void write(std::ostream& out, const host_dense<Value>& a) {
    validate_dense(a.rows, a.cols, a.values.size());
    writer text(out, "array", writer::field_name<Value>());
    text.line(a.rows, a.cols);
    for (std::size_t j = 0; j < a.cols && a.rows != 0; ++j)
        for (std::size_t i = 0; i < a.rows; ++i) text.line(a(i, j));
    text.finish();
}

template <numeric_value Value>
void write(std::ostream& out, const std::vector<Value>& x) {
    writer text(out, "array", writer::field_name<Value>());
    text.line(x.size(), 1);
    for (const Value& element : x) text.line(element);
    text.finish();
}

template <class Object>
concept writable = requires(std::ostream& out, const Object& object) {
    matrix_market::write(out, object);
};

} // namespace sparsecl::detail::matrix_market
