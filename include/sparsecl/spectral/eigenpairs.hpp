// A few eigenvalues and eigenvectors of K x = lambda x, or of K x = lambda M x.
#pragma once

#include "../automatic/problem_data.hpp"
#include "../solvers/operator_of.hpp"
#include "options.hpp"

namespace sparsecl {

/// `Number` is the type of the eigenvalues, and `Value` that of the vectors' elements.
template <class Number, class Value>
struct eigen_result {
    /// Ascending, by their real parts first.
    std::vector<Number> values;
    /// A column for each. They are M-orthonormal, or from general_eigenpairs() have a norm of 1.
    dense_matrix<Value> vectors;
    /// |K x - lambda M x| / |lambda M x|, computed afresh. Where lambda is zero to rounding, the
    /// least other eigenvalue stands in the divisor. It is no less than a quarter of the rounding
    /// of K x.
    std::vector<double> residuals;
    /// Only from general_eigenpairs(): how much an eigenvalue's error can exceed its residual. It
    /// is infinite where the right or the left vector was not found.
    std::vector<double> conditions;
    std::vector<bool> has_converged;
    std::size_t iterations = 0;
    /// In words.
    std::string method;

    /// Whether all pairs have.
    [[nodiscard]] bool converged() const {
        return std::find(has_converged.begin(), has_converged.end(), false) == has_converged.end();
    }
};

namespace detail {

struct eigen_request {
    const sparse_storage& k;
    /// Null for the identity.
    const sparse_storage* mass;
    const eigen_options& options;
    bool is_hermitian = true;
    /// Null to have one chosen.
    operator_ptr preconditioner{};
    given_data data{};

    /// Takes a preconditioner, or a problem's data.
    template <class Value, class Help>
    void take(Help& help) {
        if constexpr (preconditioner_for<Help&, Value>)
            preconditioner = preconditioner_of<Value>(std::addressof(help));
        else
            data = given_data::of(help);
    }
};

struct found_eigenpairs {
    std::vector<std::complex<double>> values;
    dense_block vectors;
    std::vector<double> residuals{};
    std::vector<double> conditions{};
    std::vector<bool> has_converged{};
    std::size_t iterations = 0;
    std::string method{};

    template <class Number, class Value>
    eigen_result<Number, Value> as() && {
        std::vector<Number> numbers;
        for (const std::complex<double> each : values)
            if constexpr (is_complex<Number>)
                numbers.push_back(static_cast<Number>(each));
            else
                numbers.push_back(static_cast<Number>(each.real()));
        return {std::move(numbers),       access::wrap<dense_matrix<Value>>(vectors),
                std::move(residuals),     std::move(conditions),
                std::move(has_converged), iterations,
                std::move(method)};
    }
};

/// Matrices on several processes are overlapped, with one map. Then it may throw
/// needs_whole_pencil.
found_eigenpairs find_eigenpairs(const eigen_request& request);

/// What a search may be helped by: a preconditioner, or what multigrid can use.
template <class Help, class K>
concept eigen_help = preconditioner_for<Help, value_of<K>> ||
    std::same_as<std::remove_cvref_t<Help>, problem_data<value_of<K>, index_of<K>>>;

template <class K>
using data_for = problem_data<value_of<K>, index_of<K>>;

template <class K, class Help>
auto hermitian_eigenpairs(const K& k, const sparse_storage* mass, const eigen_options& options,
                          Help& help) {
    eigen_request request{storage_of(k), mass, options};
    request.take<value_of<K>>(help);
    return find_eigenpairs(request).as<real_of<value_of<K>>, value_of<K>>();
}

template <class K>
auto any_eigenpairs(const K& k, const sparse_storage* mass, const eigen_options& options) {
    using in_complex = std::complex<real_of<value_of<K>>>;
    return find_eigenpairs({storage_of(k), mass, options, false})
        .template as<in_complex, in_complex>();
}

} // namespace detail

/// For a symmetric or Hermitian K, and an M that is also positive semidefinite. A search for the
/// smallest may take `help`: a positive definite preconditioner for K, or the problem_data for its
/// own multigrid. Failure to converge shows in the result. Waits.
template <detail::floating_format K, detail::format_like<K> M,
          detail::eigen_help<K> Help = detail::data_for<K>>
[[nodiscard]] auto eigenpairs(const K& k, const M& mass, const eigen_options& options = {},
                              Help&& help = {}) {
    return detail::hermitian_eigenpairs(k, &detail::storage_of(mass), options, help);
}

template <detail::floating_format K, detail::eigen_help<K> Help = detail::data_for<K>>
[[nodiscard]] auto eigenpairs(const K& k, const eigen_options& options = {}, Help&& help = {}) {
    return detail::hermitian_eigenpairs(k, nullptr, options, help);
}

/// For any square matrices. The results are complex, and are smallest or largest by their
/// magnitudes. Waits.
template <detail::floating_format K, detail::format_like<K> M>
[[nodiscard]] auto general_eigenpairs(const K& k, const M& mass,
                                      const eigen_options& options = {}) {
    return detail::any_eigenpairs(k, &detail::storage_of(mass), options);
}

template <detail::floating_format K>
[[nodiscard]] auto general_eigenpairs(const K& k, const eigen_options& options = {}) {
    return detail::any_eigenpairs(k, nullptr, options);
}

} // namespace sparsecl

#ifndef SPARSECL_COMPILED
#include "eigenpairs.ipp"
#endif
