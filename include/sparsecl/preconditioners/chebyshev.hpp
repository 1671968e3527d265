// Chebyshev's polynomial in D^-1 A, for a symmetric or Hermitian A that is definite.
#pragma once

#include "jacobi.hpp"
#include "largest_eigenvalue.hpp"

namespace sparsecl {

struct chebyshev_options {
    /// Of the polynomial that multiplies the error. It takes one product fewer.
    std::size_t degree = 3;
    /// The eigenvalues from the largest over this up to the largest are damped most.
    double range = 30;
    /// Of D^-1 A, or a bound on it. With 0 it is estimated from each matrix that is given.
    double largest_eigenvalue = 0;
};

namespace detail {

template <class Value>
class chebyshev_steps {
public:
    chebyshev_steps(const csr_pattern& /*a*/, const chebyshev_options& options)
        : options_(options) {
        if (options.degree == 0) fail<invalid_argument>({"Chebyshev's degree must be at least 1"});
        if (!(options.range > 1 && std::isfinite(options.range)))
            fail<invalid_argument>({"Chebyshev's range must be finite, and more than 1"});
        if (!(options.largest_eigenvalue >= 0 && std::isfinite(options.largest_eigenvalue)))
            fail<invalid_argument>({"the largest eigenvalue must be finite, and 0 or more"});
    }

    void load(const sparse_storage& a) {
        constexpr double margin = 1.1; // an eigenvalue beyond the interval would be amplified
        inverses_ = inverse_diagonal<Value>(a, {}, "Chebyshev");
        largest = options_.largest_eigenvalue;
        if (largest == 0)
            largest = a.pattern.rows == 0 ? 1 : margin * largest_eigenvalue<Value>(a, inverses_);
        if (!(largest > 0 && std::isfinite(largest)))
            fail<invalid_argument>({"Chebyshev found no largest eigenvalue: the matrix is not "
                                    "definite, or not finite"});
        a_ = a.clone();
    }

    void apply(const strided& given, const strided& z) const {
        const double centre = largest * (1 + 1 / options_.range) / 2;
        const double radius = largest - centre;
        const strided r = scratch_copy(given);
        const strided d = scratch_like(z);
        const auto step = [&](double keep, double gain) {
            const type_tag real = z.type().real_part();
            map(z.owner(), {{kernels::chebyshev}, z.type()}, "chebyshev_step", z.size,
                scalar::of(real, keep), scalar::of(real, gain), inverses_, r.storage, d.storage, z);
        };
        step(0, 1 / centre);
        double rho = radius / centre;
        for (std::size_t k = 1; k < options_.degree; ++k) {
            a_->multiply({scalar(Value{-1}), d, scalar(Value{1}), r});
            const double old_rho = std::exchange(rho, 1 / (2 * centre / radius - rho));
            step(rho * old_rho, 2 * rho / radius);
        }
    }

    double largest = 0;

private:
    chebyshev_options options_;
    std::shared_ptr<const sparse_storage> a_;
    buffer inverses_;
};

} // namespace detail

/// Keeps a copy of A's values, in A's format. It is symmetric and definite if A is.
template <floating_value Value, index_value Index = std::int32_t>
class chebyshev : public detail::preconditioner_base<detail::chebyshev_steps<Value>, Value, Index> {
public:
    /// Throws pivot_error for a diagonal entry that cannot be divided by. Waits.
    template <detail::format_of<Value, Index> A>
    explicit chebyshev(const A& a, const chebyshev_options& options = {})
        : chebyshev::preconditioner_base(detail::storage_of(a), options) {}

    /// The one that was given, or else the estimate with a tenth added.
    [[nodiscard]] double largest_eigenvalue() const { return this->inside().largest; }
};

template <detail::floating_format A>
chebyshev(const A&, chebyshev_options = {}) -> chebyshev<detail::value_of<A>, detail::index_of<A>>;

} // namespace sparsecl
