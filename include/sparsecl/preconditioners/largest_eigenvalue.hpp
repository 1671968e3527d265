// Estimates the largest eigenvalue of D^-1 A by Lanczos steps, for an A that is symmetric and
// definite.
#pragma once

#include "../dense/strided_operations.hpp"
#include "../formats/storage.hpp"

#include SPARSECL_KERNELS(preconditioners/chebyshev.cl)

namespace sparsecl::detail {

/// A symmetric tridiagonal matrix. Element i of `beside` lies before the diagonal in row i.
struct tridiagonal {
    std::vector<double> main;
    std::vector<double> beside;

    /// By bisection: all eigenvalues are below x if x I - T has only positive pivots.
    [[nodiscard]] double largest_eigenvalue() const {
        double low = 0;
        double high = 0;
        for (std::size_t i = 0; i < main.size(); ++i) high += std::abs(main[i]) + 2 * beside[i];
        for (int halving = 0; halving < 40; ++halving) {
            const double x = (low + high) / 2;
            double pivot = 1;
            for (std::size_t i = 0; i < main.size() && pivot > 0; ++i)
                pivot = x - main[i] - beside[i] * beside[i] / pivot;
            (pivot > 0 ? high : low) = x;
        }
        return high;
    }
};

/// From below. `inverses` is D^-1. Waits.
inline double largest_eigenvalue(const sparse_storage& a, const buffer& inverses) {
    constexpr std::size_t steps = 16;
    const auto number = [&](double value) { return scalar::of(inverses.type(), value); };
    const auto dot = [](const strided& x, const strided& y) {
        const buffer partials = make_partials(x.owner(), x.type());
        partial_dot(x, y, partials, 0);
        return read_real_totals(partials, groups_for(x.owner(), x.size), reduction::sum)[0];
    };
    // The Lanczos vector is v = D^-1 u, and they are orthonormal as u . v measures them.
    const strided scale = strided::whole(inverses);
    strided u = scratch_like(scale);
    strided next = scratch_like(scale);
    const strided v = scratch_like(scale);
    map(u.owner(), {{kernels::chebyshev}, u.type()}, "lanczos_start", u.size, inverses, u.storage);
    tridiagonal t;
    for (std::size_t step = 0; step < std::min(steps, u.size); ++step) {
        multiply_elements(scale, u, v);
        const double square = dot(u, v); // negative if A is
        const double norm = std::sqrt(std::abs(square));
        if (step != 0 && !(norm > 1e-5)) break;
        for (const strided& vector : {u, v}) scale_range(number(1 / norm), vector);
        t.beside.push_back(step == 0 ? 0 : norm);
        a.multiply({number(1), v, number(-t.beside.back()), next});
        t.main.push_back(std::copysign(1.0, square) * dot(v, next));
        axpby_range(number(-t.main.back()), u, number(1), next);
        std::swap(u, next);
    }
    return t.largest_eigenvalue();
}

} // namespace sparsecl::detail
