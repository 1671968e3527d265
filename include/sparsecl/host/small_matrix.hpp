// The small dense matrices of projected problems, which the host works on.
#pragma once

#include <algorithm>
#include <cmath>
#include <complex>
#include <numeric>
#include <span>
#include <vector>

namespace sparsecl::detail {

using complex_number = std::complex<double>;

/// Column-major. Every operation here keeps a real matrix exactly real.
class small_matrix {
public:
    small_matrix() = default;
    /// All zeros.
    small_matrix(std::size_t rows, std::size_t cols)
        : rows_(rows), cols_(cols), elements_(rows * cols) {}

    template <class Number>
    static small_matrix diagonal(const std::vector<Number>& elements) {
        small_matrix d(elements.size(), elements.size());
        for (std::size_t i = 0; i < d.rows_; ++i) d(i, i) = elements[i];
        return d;
    }
    static small_matrix identity(std::size_t size) {
        return made_by(size, size, [](auto i, auto j) { return i == j ? 1.0 : 0.0; });
    }

    [[nodiscard]] std::size_t rows() const { return rows_; }
    [[nodiscard]] std::size_t cols() const { return cols_; }

    complex_number& operator()(std::size_t i, std::size_t j) { return elements_[j * rows_ + i]; }
    complex_number operator()(std::size_t i, std::size_t j) const {
        return elements_[j * rows_ + i];
    }

    [[nodiscard]] double column_norm(std::size_t j) const {
        double norm = 0;
        for (std::size_t i = 0; i < rows_; ++i) norm = std::hypot(norm, std::abs((*this)(i, j)));
        return norm;
    }

    [[nodiscard]] bool is_finite() const {
        return std::all_of(elements_.begin(), elements_.end(), [](complex_number each) {
            return std::isfinite(each.real()) && std::isfinite(each.imag());
        });
    }

    [[nodiscard]] small_matrix part(std::size_t row, std::size_t col, std::size_t rows,
                                    std::size_t cols) const {
        return made_by(rows, cols, [&](auto i, auto j) { return (*this)(row + i, col + j); });
    }
    [[nodiscard]] small_matrix columns(std::span<const std::size_t> chosen) const {
        return made_by(rows_, chosen.size(), [&](auto i, auto j) { return (*this)(i, chosen[j]); });
    }
    /// Overwrites the elements from (row, col) on.
    void place(std::size_t row, std::size_t col, const small_matrix& from) {
        for (std::size_t j = 0; j < from.cols_; ++j)
            for (std::size_t i = 0; i < from.rows_; ++i) (*this)(row + i, col + j) = from(i, j);
    }

    [[nodiscard]] small_matrix adjoint() const {
        return made_by(cols_, rows_, [&](auto i, auto j) { return std::conj((*this)(j, i)); });
    }

    friend small_matrix operator-(const small_matrix& a) {
        return made_by(a.rows_, a.cols_, [&](auto i, auto j) { return -a(i, j); });
    }
    friend small_matrix operator+(const small_matrix& a, const small_matrix& b) {
        return made_by(a.rows_, a.cols_, [&](auto i, auto j) { return a(i, j) + b(i, j); });
    }
    friend small_matrix operator-(const small_matrix& a, const small_matrix& b) { return a + -b; }
    friend small_matrix operator*(const small_matrix& a, const small_matrix& b) {
        small_matrix c(a.rows_, b.cols_);
        for (std::size_t j = 0; j < b.cols_; ++j)
            for (std::size_t k = 0; k < b.rows_; ++k)
                if (const complex_number factor = b(k, j); factor != 0.0)
                    for (std::size_t i = 0; i < a.rows_; ++i) c(i, j) += times(a(i, k), factor);
        return c;
    }

    /// Element (i, j) is element(i, j).
    template <class Element>
    static small_matrix made_by(std::size_t rows, std::size_t cols, Element element) {
        small_matrix made(rows, cols);
        for (std::size_t j = 0; j < cols; ++j)
            for (std::size_t i = 0; i < rows; ++i) made(i, j) = element(i, j);
        return made;
    }

    /// Without the standard product's care for infinities, which keeps loops from being vectorised.
    static complex_number times(complex_number a, complex_number b) {
        return {a.real() * b.real() - a.imag() * b.imag(),
                a.real() * b.imag() + a.imag() * b.real()};
    }

private:
    std::size_t rows_ = 0;
    std::size_t cols_ = 0;
    std::vector<complex_number> elements_;
};

/// The number of magnitude 1 that points as `a` does, or 1 for zero.
inline complex_number direction_of(complex_number a) {
    return a == 0.0 ? 1 : a / std::abs(a);
}

/// The numbers below `count`, by rising key.
template <class Key>
std::vector<std::size_t> order_by(std::size_t count, Key key) {
    std::vector<std::size_t> order(count);
    std::iota(order.begin(), order.end(), std::size_t{0});
    std::stable_sort(order.begin(), order.end(), [&](auto i, auto j) { return key(i) < key(j); });
    return order;
}

} // namespace sparsecl::detail
