// The bodies of chebyshev.hpp.
#pragma once

#include "chebyshev.hpp"

#include "chebyshev_iteration.hpp"
#include "jacobi.hpp"
#include "lanczos.hpp"
#include "preconditioner.hpp"

namespace sparsecl::detail {

class chebyshev_polynomial final : public preconditioner {
public:
    chebyshev_polynomial(const sparse_storage& a, const chebyshev_options& options)
        : preconditioner(a), options_(options) {
        if (options.degree == 0) fail<invalid_argument>({"Chebyshev's degree must be at least 1"});
        if (!(options.range > 1 && std::isfinite(options.range)))
            fail<invalid_argument>({"Chebyshev's range must be finite, and more than 1"});
        if (!(options.largest_eigenvalue >= 0 && std::isfinite(options.largest_eigenvalue)))
            fail<invalid_argument>({"the largest eigenvalue must be finite, and 0 or more"});
    }

    void load(const sparse_storage& a) override {
        constexpr double margin = 1.1; // an eigenvalue beyond the interval would be amplified
        constexpr std::size_t steps = 16;
        const buffer inverses = inverse_diagonal(a, {}, "Chebyshev");
        largest = options_.largest_eigenvalue;
        if (largest == 0 && a.pattern.rows == 0) largest = 1;
        if (largest == 0)
            largest = margin *
                      lanczos(a, diagonal_operator(inverses), inverses, steps).largest_eigenvalue();
        if (!(largest > 0 && std::isfinite(largest)))
            fail<invalid_argument>({"Chebyshev found no largest eigenvalue: the matrix is not "
                                    "definite, or not finite"});
        iteration_ = new_shared<chebyshev_iteration>(
            a.clone(), inverses,
            chebyshev_iteration::polynomial{largest / options_.range, largest, options_.degree});
    }

    double largest = 0;

private:
    [[nodiscard]] std::shared_ptr<preconditioner> copy() const override {
        return new_shared<chebyshev_polynomial>(*this);
    }

    void solve(const dense_block& r, const dense_block& z) const override {
        iteration_->apply(r, z);
    }

    chebyshev_options options_;
    operator_ptr iteration_;
};

SPARSECL_BODY operator_ptr make_chebyshev(const sparse_storage& a,
                                          const chebyshev_options& options) {
    return set_up<chebyshev_polynomial>(a, options);
}

SPARSECL_BODY double largest_eigenvalue_of(const linear_operator& m) {
    return static_cast<const chebyshev_polynomial&>(m).largest;
}

} // namespace sparsecl::detail
