// The bodies of schur_form.hpp.
#pragma once

#include "schur_form.hpp"

#include <utility>

namespace sparsecl::detail {

inline constexpr double double_roundoff = 0x1p-53;
/// The QR algorithm takes two or three steps for an eigenvalue. The bound only rules out a hang.
inline constexpr std::size_t most_qr_steps = 100;

/// Householder's I - 2 v v^H, which clears a column of a matrix below row `first`.
class reflection {
public:
    reflection(const small_matrix& a, std::size_t first, std::size_t column)
        : first_(first), v_(a.part(first, column, a.rows() - first, 1)) {
        v_(0, 0) += direction_of(v_(0, 0)) * v_.column_norm(0);
        const double norm = v_.column_norm(0);
        for (std::size_t i = 0; i < v_.rows() && norm != 0; ++i) v_(i, 0) /= norm;
    }

    void apply_on_left(small_matrix& a, std::size_t first_column = 0) const {
        for (std::size_t j = first_column; j < a.cols(); ++j) {
            complex_number along = 0;
            for (std::size_t i = 0; i < v_.rows(); ++i)
                along += small_matrix::times(std::conj(v_(i, 0)), a(first_ + i, j));
            for (std::size_t i = 0; i < v_.rows(); ++i)
                a(first_ + i, j) -= small_matrix::times(2.0 * along, v_(i, 0));
        }
    }

    void apply_on_right(small_matrix& a) const {
        const small_matrix along = a.part(0, first_, a.rows(), v_.rows()) * v_;
        for (std::size_t j = 0; j < v_.rows(); ++j)
            for (std::size_t i = 0; i < a.rows(); ++i)
                a(i, first_ + j) -= small_matrix::times(along(i, 0), 2.0 * std::conj(v_(j, 0)));
    }

private:
    std::size_t first_;
    small_matrix v_;
};

/// Givens' rotation G of row i and another, which takes (upper, lower) to (length, 0).
struct rotation {
    rotation(std::size_t place, complex_number upper, complex_number lower)
        : i(place), length(std::hypot(std::abs(upper), std::abs(lower))),
          c(length != 0 ? upper / length : 1), s(length != 0 ? lower / length : 0) {}

    /// A = G A
    void apply_to_rows(small_matrix& a) const {
        for (std::size_t j = 0; j < a.cols(); ++j)
            turn(a(i, j), a(other, j), std::conj(c), std::conj(s));
    }
    /// A = A G^H
    void apply_to_columns(small_matrix& a) const {
        for (std::size_t k = 0; k < a.rows(); ++k) turn(a(k, i), a(k, other), c, s);
    }

    std::size_t i;
    std::size_t other = i + 1;
    double length;
    complex_number c;
    complex_number s;

private:
    static void turn(complex_number& x, complex_number& y, complex_number c, complex_number s) {
        constexpr auto times = small_matrix::times;
        const complex_number old_x = std::exchange(x, times(c, x) + times(s, y));
        y = times(std::conj(c), y) - times(std::conj(s), old_x);
    }
};

/// Wilkinson's shift: the eigenvalue of [a b; c d] that is nearer to d.
inline complex_number wilkinson_shift(complex_number a, complex_number bc, complex_number d) {
    const complex_number half = (a - d) / 2.0;
    const complex_number root = std::sqrt(half * half + bc);
    const complex_number larger = std::real(std::conj(half) * root) < 0 ? half - root : half + root;
    return larger == 0.0 ? d : d - bc / larger;
}

/// Runs QR steps on the unreduced block that ends lowest, until `is_split(i)` holds above each row.
template <class IsSplit, class Step>
void deflate_from_below(std::size_t size, IsSplit is_split, Step step) {
    for (std::size_t end = size; end > 1; --end)
        for (std::size_t steps = 0; steps < most_qr_steps && !is_split(end - 1); ++steps) {
            std::size_t first = end - 2;
            while (first != 0 && !is_split(first)) --first;
            step(first, end - 1, steps);
        }
}

SPARSECL_BODY void schur_form::reduce_to_hessenberg() {
    for (std::size_t j = 0; j + 2 < t.rows(); ++j) {
        const reflection h(t, j + 1, j);
        h.apply_on_left(t, j);
        h.apply_on_right(t);
        h.apply_on_right(q);
        for (std::size_t i = j + 2; i < t.rows(); ++i) t(i, j) = 0;
    }
}

SPARSECL_BODY schur_form schur_form::of(small_matrix a) {
    schur_form form;
    form.q = small_matrix::identity(a.rows());
    small_matrix& t = form.t = std::move(a);
    form.reduce_to_hessenberg();
    const auto is_split = [&](std::size_t i) {
        const double beside = std::abs(t(i - 1, i - 1)) + std::abs(t(i, i));
        if (std::abs(t(i, i - 1)) <= double_roundoff * beside) t(i, i - 1) = 0;
        return t(i, i - 1) == 0.0;
    };
    deflate_from_below(t.rows(), is_split, [&](std::size_t first, std::size_t last, auto steps) {
        // Now and then another shift breaks a cycle, as that of a permutation.
        const complex_number shift =
            steps % 10 == 9
                ? t(last, last) + complex_number(0.75, 0.4) * std::abs(t(last, last - 1))
                : wilkinson_shift(t(last - 1, last - 1), t(last - 1, last) * t(last, last - 1),
                                  t(last, last));
        for (std::size_t i = first; i < last; ++i) { // chases the bulge down
            const rotation g = i == first ? rotation(i, t(i, i) - shift, t(i + 1, i))
                                          : rotation(i, t(i, i - 1), t(i + 1, i - 1));
            g.apply_to_rows(t);
            g.apply_to_columns(t);
            g.apply_to_columns(form.q);
            if (i != first) t(i + 1, i - 1) = 0;
        }
    });
    return form;
}

SPARSECL_BODY schur_form schur_form::of_hermitian(const small_matrix& a) {
    // With its large elements first, a graded matrix keeps its small eigenvalues accurate.
    const std::size_t n = a.rows();
    const auto graded = order_by(n, [&](std::size_t i) { return -std::abs(a(i, i)); });
    schur_form form;
    form.q = small_matrix::identity(n).columns(graded);
    form.t = small_matrix::made_by(n, n, [&](std::size_t i, std::size_t j) {
        return (a(graded[i], graded[j]) + std::conj(a(graded[j], graded[i]))) / 2.0;
    });
    form.reduce_to_hessenberg();

    // T is now tridiagonal, and a phase for each column of Q makes it real. e[i] is T(i, i - 1).
    std::vector<double> d(n);
    std::vector<double> e(n + 1);
    complex_number phase = 1;
    for (std::size_t i = 0; i < n; ++i) {
        d[i] = form.t(i, i).real();
        if (i == 0) continue;
        e[i] = std::abs(form.t(i, i - 1));
        phase = direction_of(phase * direction_of(form.t(i, i - 1)));
        for (std::size_t k = 0; k < n; ++k) form.q(k, i) *= phase;
    }
    const auto is_split = [&](std::size_t i) {
        return std::abs(e[i]) <= double_roundoff * std::sqrt(std::abs(d[i - 1] * d[i])) + 0x1p-500;
    };
    deflate_from_below(n, is_split, [&](std::size_t first, std::size_t last, auto /*steps*/) {
        double upper = d[first] - wilkinson_shift(d[last - 1], e[last] * e[last], d[last]).real();
        double bulge = e[first + 1];
        for (std::size_t i = first; i < last; ++i) {
            const rotation g(i, upper, bulge);
            g.apply_to_columns(form.q);
            const double c = g.c.real();
            const double s = g.s.real();
            if (i != first) e[i] = g.length;
            const double moved = s * (d[i + 1] - d[i]) + 2 * c * e[i + 1];
            d[i] += s * moved;
            d[i + 1] -= s * moved;
            upper = e[i + 1] = c * moved - e[i + 1];
            if (i + 1 == last) break;
            bulge = s * e[i + 2];
            e[i + 2] *= c;
        }
    });
    form.q = form.q.columns(order_by(n, [&](std::size_t i) { return d[i]; }));
    std::sort(d.begin(), d.end());
    form.t = small_matrix::diagonal(d);
    return form;
}

/// By Jacobi's method (Demmel and Veselic, "Jacobi's method is more accurate than QR", 1992).
SPARSECL_BODY schur_form schur_form::of_graded(const small_matrix& a) {
    constexpr std::size_t most_rows = 256;
    constexpr int most_sweeps = 50;
    const std::size_t n = a.rows();
    if (n > most_rows) return of_hermitian(a);
    small_matrix t = a + a.adjoint();
    small_matrix q = small_matrix::identity(n);
    bool has_turned = true;
    for (int sweep = 0; sweep < most_sweeps && std::exchange(has_turned, false); ++sweep)
        for (std::size_t j = 1; j < n; ++j)
            for (std::size_t i = 0; i < j; ++i) {
                const double size = std::abs(t(j, i));
                if (size <= double_roundoff * std::min(std::abs(t(i, i)), std::abs(t(j, j))))
                    continue;
                const double half = std::real(t(i, i) - t(j, j)) / 2;
                rotation g(i, half + std::copysign(std::hypot(half, size), half), t(j, i));
                g.other = j;
                g.apply_to_rows(t);
                g.apply_to_columns(t);
                g.apply_to_columns(q);
                t(i, j) = t(j, i) = 0;
                has_turned = true;
            }
    const auto order = order_by(n, [&](std::size_t i) { return t(i, i).real(); });
    std::vector<double> values;
    values.reserve(n);
    for (const std::size_t i : order) values.push_back(t(i, i).real() / 2);
    return {small_matrix::diagonal(values), q.columns(order)};
}

SPARSECL_BODY void schur_form::exchange_with_next(std::size_t i) {
    const complex_number upper = t(i, i);
    const complex_number lower = t(i + 1, i + 1);
    const rotation g(i, t(i, i + 1), lower - upper); // to the lower one's eigenvector
    g.apply_to_rows(t);
    g.apply_to_columns(t);
    g.apply_to_columns(q);
    t(i, i) = lower, t(i + 1, i + 1) = upper, t(i + 1, i) = 0;
}

SPARSECL_BODY void schur_form::sort(const ranking& rank) {
    for (std::size_t next = 1; next < t.rows(); ++next)
        for (std::size_t i = next; i != 0 && rank(value(i)) < rank(value(i - 1)); --i)
            exchange_with_next(i - 1);
}

SPARSECL_BODY small_matrix schur_form::eigenvectors(std::size_t count) const {
    small_matrix y = small_matrix::identity(count);
    for (std::size_t j = 0; j < count; ++j) { // (T - lambda I) y = 0, from the bottom up
        const double least_gap = std::max(double_roundoff * t.column_norm(j), 0x1p-500);
        for (std::size_t i = j; i-- != 0;) {
            complex_number sum = 0;
            for (std::size_t k = i + 1; k <= j; ++k) sum += t(i, k) * y(k, j);
            // Copies of an eigenvalue that only rounding couples keep their orthogonal vectors.
            if (std::abs(sum) <= 64 * least_gap * y.column_norm(j)) continue;
            const complex_number gap = value(j) - value(i);
            y(i, j) = sum / (std::abs(gap) < least_gap ? least_gap : gap);
            const double norm = y.column_norm(j);
            for (std::size_t k = i; k <= j; ++k) y(k, j) /= norm;
        }
    }
    return q.part(0, 0, q.rows(), count) * y;
}

SPARSECL_BODY small_matrix orthonormal_columns(small_matrix a) {
    small_matrix q = small_matrix::identity(a.rows());
    for (std::size_t j = 0; j < a.cols(); ++j) {
        const reflection h(a, j, j);
        h.apply_on_left(a, j);
        h.apply_on_right(q);
    }
    return q.part(0, 0, a.rows(), a.cols());
}

} // namespace sparsecl::detail
