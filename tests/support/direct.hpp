// Matrices for the direct solvers, and checks of what those find.
#pragma once

#include "factorisations.hpp"
#include "systems.hpp"

namespace test {

template <class Value, class Index = std::int32_t>
class entry_list {
public:
    void add(std::size_t i, std::size_t j, Value value) {
        entries_.push_back({static_cast<Index>(i), static_cast<Index>(j), value});
    }
    void add_both(std::size_t i, std::size_t j, Value value) {
        add(i, j, value);
        add(j, i, value);
    }
    [[nodiscard]] scl::host_csr<Value, Index> sum(std::size_t n) const {
        return scl::detail::assemble(n, n, entries_);
    }

private:
    std::vector<scl::detail::triplet<Value, Index>> entries_;
};

template <class Value, class Index>
scl::host_csr<Value, Index> shifted(scl::host_csr<Value, Index> a, Value shift) {
    for (std::size_t i = 0, k = 0; i < a.rows; ++i)
        for (; k < static_cast<std::size_t>(a.row_offsets[i + 1]); ++k)
            if (static_cast<std::size_t>(a.columns[k]) == i) a.values[k] -= shift;
    return a;
}

/// |b - A x| / (|A| |x| + |b|) in the infinity norm.
template <class Value, class Index>
double backward_error(const scl::host_csr<Value, Index>& a, const std::vector<Value>& b,
                      const std::vector<Value>& x) {
    const auto largest = [](const auto& v) { return static_cast<double>(v.cwiseAbs().maxCoeff()); };
    using reals = eigen_vector<scl::detail::real_of<Value>>;
    const reals sums = eigen(a).cwiseAbs() * reals::Ones(eigen(a).cols());
    const eigen_vector<Value> r = eigen(b) - eigen(a) * eigen(x);
    return r.allFinite() ? largest(r) / (largest(sums) * largest(eigen(x)) + largest(eigen(b))) : 1;
}

/// Solves for a known x, checks that it is found, and returns what was found.
template <class Factors, class Value, class Index>
std::vector<Value> check_factors(const Factors& factors, const scl::host_csr<Value, Index>& a,
                                 double within) {
    const std::vector wanted = random(5).values<Value>(a.rows);
    const std::vector b = to_std<Value>(eigen(a) * eigen(wanted));
    scl::vector<Value> x(factors.context(), b);
    const scl::solve_report report = factors.solve(x, x);
    const double rounding = 90 * scl::detail::tag_of<Value>.unit_roundoff(); // 1e-14 in double
    CHECK(report.converged());
    CHECK(report.backward_error <= rounding);
    CHECK(backward_error(a, b, x.to_host()) <= rounding);
    CHECK(distance(x.to_host(), eigen(wanted).eval()) < within);
    return x.to_host();
}

} // namespace test
