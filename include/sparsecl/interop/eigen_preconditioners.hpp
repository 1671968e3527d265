// What runs on the device for each preconditioner that an Eigen program may name.
#pragma once

#include "../graph/vector_operations.hpp"
#include "../operations/diagonal_matrix.hpp"
#include "../operations/elementwise.hpp"
#include "../operations/row_statistics.hpp"
#include "../operations/triangular_solver.hpp"
#include "../preconditioners/ic0.hpp"
#include "../preconditioners/jacobi.hpp"
#include "../primitives/lists.hpp"
#include "eigen_types.hpp"

#include <Eigen/IterativeLinearSolvers>

namespace sparsecl::detail::eigen {

/// Each has a `type`, make(a), which gives none for no preconditioner, and refresh(m, a) for new
/// values. One of ours stands for itself.
template <class Named, class Value>
struct counterpart {
    using type = Named;
    static std::optional<type> make(const csr_matrix<Value>& a) { return type(a); }
    static void refresh(type& m, const csr_matrix<Value>& a) { m.refresh(a); }
};

template <class Value>
struct counterpart<Eigen::IdentityPreconditioner, Value> : counterpart<jacobi<Value>, Value> {
    static std::optional<jacobi<Value>> make(const csr_matrix<Value>& /*a*/) { return {}; }
};

/// Eigen's takes a zero on the diagonal as 1.
template <class Value>
struct counterpart<Eigen::DiagonalPreconditioner<Value>, Value> {
    using type = jacobi<Value>;
    static std::optional<type> make(const csr_matrix<Value>& a) {
        const unary_operator one_for_zero("one for zero", "is_zero(x) ? from_real(1) : x");
        return type(diagonal_matrix(sparsecl::map(one_for_zero, extract_diagonal(a))));
    }
    static void refresh(type& m, const csr_matrix<Value>& a) { m = make(a).value(); }
};

/// Eigen's shifts the diagonal until the factorisation goes through, whatever its signs.
template <class Value, int UpLo, class Ordering>
struct counterpart<Eigen::IncompleteCholesky<Value, UpLo, Ordering>, Value> {
    using type = ic0<Value>;
    static std::optional<type> make(const csr_matrix<Value>& a) {
        constexpr double largest_shift = 1e9;
        const csr_matrix<Value> positive = with_positive_diagonal(a);
        for (double shift = 0;; shift = std::max(4 * shift, 1e-3)) {
            try {
                return type(positive, {.shift = shift});
            } catch (const pivot_error&) {
                if (shift > largest_shift) throw;
            }
        }
    }
    static void refresh(type& m, const csr_matrix<Value>& a) {
        m.refresh(with_positive_diagonal(a));
    }

private:
    /// A, or -A if none of its diagonal is positive. Then a diagonal element that is not positive
    /// becomes its row's norm, or 1.
    static csr_matrix<Value> with_positive_diagonal(const csr_matrix<Value>& a) {
        std::vector<Value> diagonal = extract_diagonal(a).to_host();
        const auto is_positive = [](Value element) { return std::real(element) > 0; };
        if (std::all_of(diagonal.begin(), diagonal.end(), is_positive)) return a.clone();
        const Value sign = std::any_of(diagonal.begin(), diagonal.end(), is_positive) ? 1 : -1;
        const auto norms = sparsecl::row_norms(a, norm_kind::one).to_host();
        for (std::size_t i = 0; i < diagonal.size(); ++i) {
            const Value wanted = norms[i] > 0 ? norms[i] : 1;
            diagonal[i] = is_positive(sign * diagonal[i]) ? Value{} : wanted - sign * diagonal[i];
        }
        return add(sign, a, Value{1}, diagonal_matrix(vector<Value>(a.context(), diagonal)));
    }
};

/// Eigen's own factors, applied on the device. Ours would be found on the host too, but without its
/// minimum-degree order and its cure for zero pivots.
template <class Value>
class threshold_factors_of_eigen {
public:
    explicit threshold_factors_of_eigen(const csr_matrix<Value>& a)
        : threshold_factors_of_eigen(uploaded(a)) {}

    void refresh(const csr_matrix<Value>& a) { *this = threshold_factors_of_eigen(a); }

    /// z = P U^-1 L^-1 P^-1 r
    void operator()(const vector<Value>& r, vector<Value>& z) const {
        auto permuted = access::wrap<vector<Value>>(gathered(order_, range_of(r)));
        lower_.solve(permuted, permuted);
        upper_.solve(permuted, permuted);
        gather(inverse_order_, range_of(permuted), access::inside(z));
    }

private:
    /// Eigen shows its factors only to a derived class.
    struct on_host : Eigen::IncompleteLUT<Value> {
        using Eigen::IncompleteLUT<Value>::m_lu;
        using Eigen::IncompleteLUT<Value>::m_P;
        using Eigen::IncompleteLUT<Value>::m_Pinv;
    };
    struct on_device {
        csr_matrix<Value> factors;
        buffer order;
        buffer inverse_order;
    };

    static on_device uploaded(const csr_matrix<Value>& a) {
        require_square(a.rows(), a.cols(), "a preconditioner");
        if (a.rows() == 0) return {a.clone(), {}, {}};
        on_host found;
        if (found.compute(to_eigen(a)).info() != Eigen::Success) {
            const auto norms = sparsecl::row_norms(a, norm_kind::two).to_host();
            const auto row = std::min_element(norms.begin(), norms.end()) - norms.begin();
            fail_pivot("ILUT", static_cast<std::size_t>(row), "the row is zero");
        }
        const auto upload = [&](const auto& permutation) {
            return buffer::from_host(a.context(), tag_of<std::int32_t>, a.rows(),
                                     permutation.indices().data());
        };
        return {copy_of(a.context(), found.m_lu), upload(found.m_P), upload(found.m_Pinv)};
    }

    explicit threshold_factors_of_eigen(const on_device& made)
        : lower_(made.factors, triangle::lower, diagonal::unit),
          upper_(made.factors, triangle::upper), order_(made.order),
          inverse_order_(made.inverse_order) {}

    triangular_solver<Value> lower_;
    triangular_solver<Value> upper_;
    buffer order_;
    buffer inverse_order_;
};

template <class Value, class Index>
struct counterpart<Eigen::IncompleteLUT<Value, Index>, Value>
    : counterpart<threshold_factors_of_eigen<Value>, Value> {};

} // namespace sparsecl::detail::eigen
