// The bodies of eigenpairs.hpp.
#pragma once

#include "eigenpairs.hpp"

#include "balancing.hpp"
#include "largest_search.hpp"
#include "left_check.hpp"
#include "mass_check.hpp"
#include "null_space_check.hpp"
#include "smallest_search.hpp"

namespace sparsecl::detail {
namespace spectral {

inline void require_options(const eigen_options& options, std::size_t rows, bool is_hermitian) {
    constexpr std::size_t most_pairs = 500;
    if (options.count == 0 || options.count > std::min(rows, most_pairs))
        fail<invalid_argument>(
            {"the count must be from 1 to ", std::min(rows, most_pairs), ", not ", options.count});
    if (options.tolerance && !(*options.tolerance >= 0))
        fail<invalid_argument>({"a tolerance must be 0 or more"});
    if (!options.shift) return;
    if (options.largest)
        fail<invalid_argument>({"ask for the largest eigenvalues or for a shift, not for both"});
    if (!std::isfinite(std::abs(*options.shift)) || (is_hermitian && options.shift->imag() != 0))
        fail<invalid_argument>({"the shift must be finite, and real for a Hermitian matrix"});
}

inline void require_operands(const eigen_request& request) {
    const pattern_handle& k = request.k.pattern;
    const given_data& data = request.data;
    require_square(k.rows, k.cols, "a search for eigenpairs");
    const index_space rows = row_space(k);
    require_options(request.options, rows.total(), request.is_hermitian);
    if (request.mass != nullptr) {
        const pattern_handle& m = request.mass->pattern;
        require_same_context(k.owner(), m.owner());
        if (m.rows != k.rows || m.cols != k.cols)
            fail<dimension_error>({"a matrix of ", k.rows, " rows cannot have a mass matrix of ",
                                   m.rows, " x ", m.cols});
    }
    require_preconditioner_fit(request.preconditioner, k.owner(), rows.own());
    if (data.gradient || data.mass)
        fail<invalid_argument>({"of the problem's data, a search for eigenpairs takes only "
                                "coordinates or near-null vectors"});
    if (data.coordinates) (void)unknowns_by(*data.coordinates, rows);
    if ((request.preconditioner || data.coordinates || data.near_null) &&
        (request.options.largest || request.options.shift))
        fail<invalid_argument>({"only a search for the smallest eigenvalues takes a "
                                "preconditioner, coordinates or near-null vectors"});
}

/// Returns K's survey. Waits.
inline matrix_survey require_hermitian(const pencil& given) {
    const matrix_survey k = survey(given.k_stored(), {});
    if (!k.is_hermitian)
        fail<invalid_argument>(
            {"eigenpairs needs a symmetric or Hermitian matrix, and this one is ", k.symmetry(),
             "; general_eigenpairs takes any"});
    if (!given.m()) return k;
    const matrix_survey m = survey(*given.m_stored(), {});
    if (!m.is_hermitian)
        fail<invalid_argument>({"the mass matrix must be symmetric or Hermitian, and it is ",
                                m.symmetry(), "; general_eigenpairs takes any"});
    require_semidefinite(*given.m_stored(), *given.m(), m);
    return k;
}

/// |value - target| - |target|, without the cancellation that a far target would bring.
inline double rank_by_distance(complex_number value, complex_number target) {
    if (value == 0.0) return 0;
    const double sum = std::abs(value - target) + std::abs(target);
    return std::isinf(sum) ? sum : (std::conj(value) * ((value - 2.0 * target) / sum)).real();
}

/// `kind` is K's survey, if the pencil is Hermitian. Waits.
inline search_result search(const pencil& given, const matrix_survey& kind,
                            const eigen_request& request, const eigen_options& options) {
    std::optional<complex_number> target = options.shift;
    if (target) *target *= given.m_unit() / given.k_unit();
    if (!given.is_hermitian && !options.largest) target = target.value_or(0);
    const auto wanted = [&](complex_number value) {
        if (target) return rank_by_distance(value, *target);
        if (!given.is_hermitian) return -std::abs(value);
        return options.largest ? -value.real() : value.real();
    };
    if (given.is_hermitian) {
        try {
            if (given.indices.total() <= 4 * lobpcg::width_for(options.count))
                return {given.measure(vectors_of_whole_space(given, options.count, wanted),
                                      options.count),
                        0, "a dense solver"};
        } catch (const basis_is_full&) {
            if (!target) refuse_massless_motion();
        }
        if (options.largest) return largest_search(given, options).run();
        if (!target)
            return smallest_search(given, kind, options, request.preconditioner, request.data)
                .run();
    }
    return krylov_search(given, options, wanted, target).run();
}

/// The test for the pairs that a search has found. If all seem to be zeros, a wider search looks
/// for another eigenvalue to hold them against. Waits.
inline pair_test test_for(std::span<const measured_pair> pairs, const pencil& given,
                          const matrix_survey& kind, const eigen_request& request) {
    constexpr std::size_t most_pairs = 28;
    pair_test test = pair_test(request.options, given).among(pairs);
    if (test.can_judge_zeros() || !test.is_zero(pairs.front())) return test;
    eigen_options wider = request.options;
    wider.count = std::min(given.indices.total(), most_pairs);
    try {
        if (wider.count > pairs.size())
            test = test.among(search(given, kind, request, wider).found.pairs);
    } catch (const invalid_argument&) { // M's rank allows no more pairs
    }
    return test.can_judge_zeros() || has_gap_above(pairs.front(), given, test) ? test
                                                                               : test.without_gap();
}

/// The factors that give the vectors a norm of 1, and make real any that can be.
inline std::vector<complex_number> normalisers(const pencil& given, const dense_block& x) {
    const small_matrix squares =
        inner_products(given.ranks, x, image_of(given.is_hermitian ? given.m() : nullptr, x));
    const small_matrix along_real = inner_products(
        given.ranks, x, orthonormaliser(given.ranks).random_block(given.k()->shape(), quad));
    const double unit = given.is_hermitian ? std::sqrt(given.m_unit()) : 1;
    std::vector<complex_number> factors;
    for (std::size_t j = 0; j < x.cols; ++j)
        factors.push_back(direction_of(along_real(j, 0)) / std::sqrt(squares(j, j).real()) / unit);
    return factors;
}

/// The eigenvalues of real matrices are real, or conjugate in pairs. Those that are so within the
/// tolerance become so exactly, which also settles their order. The residuals follow.
inline void pair_conjugates(std::span<measured_pair> pairs, const pair_test& test) {
    const auto tries = [&](measured_pair& pair, complex_number value) {
        measured_pair moved = pair;
        moved.move_to(value);
        moved.error = pair.error + std::abs(value - pair.value);
        const bool fits =
            test.has_converged(moved) && test.may_be_equal(pair, {value, 0, pair.of_mass, 0});
        if (fits) pair = moved;
        return fits;
    };
    for (measured_pair& pair : pairs) {
        if (!test.has_converged(pair) || tries(pair, pair.value.real())) continue;
        for (const measured_pair& other : pairs)
            if (other.value.imag() * pair.value.imag() < 0 && tries(pair, std::conj(other.value)))
                break;
    }
}

/// In the user's units and order.
inline found_eigenpairs presented(const pencil& given, const pair_test& test, std::size_t count,
                                  search_result result) {
    const std::vector<measured_pair>& pairs = result.found.pairs;
    const std::vector<std::size_t> order = order_by(count, [&](std::size_t j) {
        return std::pair(pairs[j].value.real(), pairs[j].value.imag());
    });

    const dense_block& x = result.found.x;
    const dense_block sorted =
        combined(x, small_matrix::diagonal(normalisers(given, x)).columns(order));
    const auto vectors =
        dense_block::whole(buffer::allocate(given.owner(), given.type, given.rows * count),
                           given.rows, count, layout::column_major);
    copy_block(columns_of(sorted, 0, count), vectors);
    found_eigenpairs found{{}, vectors, {}, {}, {}, result.iterations, std::move(result.method)};
    for (const std::size_t j : order) {
        found.values.push_back(pairs[j].value * (given.k_unit() / given.m_unit()));
        found.residuals.push_back(test.relative_residual(pairs[j]));
        if (!given.is_hermitian) found.conditions.push_back(pairs[j].condition);
        found.has_converged.push_back(test.has_converged(pairs[j]));
    }
    given.owner().finish();
    return found;
}

struct judged_search {
    search_result result;
    pair_test test;

    [[nodiscard]] std::size_t converged() const {
        const std::vector<measured_pair>& pairs = result.found.pairs;
        return static_cast<std::size_t>(
            std::count_if(pairs.begin(), pairs.end(),
                          [&](const auto& pair) { return test.has_converged(pair); }));
    }
};

/// Searches as far as `aim` says, and judges by the request's own options. Waits.
inline judged_search search_and_judge(const pencil& given, const matrix_survey& kind,
                                      const eigen_request& request, const eigen_options& aim) {
    search_result result = search(given, kind, request, aim);
    for (const measured_pair& pair : std::span(result.found.pairs).first(aim.count))
        if (pair.of_mass == 0)
            fail<invalid_argument>({"the mass matrix's rank is too low for so many pairs"});
    const pair_test test = test_for(result.found.pairs, given, kind, request);
    if (!given.is_hermitian) left_check(given, aim, test, result).run();
    result.factors = nullptr;
    return {std::move(result), test};
}

/// The errors are those found on the balanced pencil, and the residuals those of the given one.
/// Waits.
inline judged_search search_balanced(const pencil& given, const eigen_request& request,
                                     const eigen_options& aim) {
    const balancing scaling(request.k, request.mass, given.type);
    const pencil balanced = scaling.balanced();
    judged_search found = search_and_judge(balanced, {}, request, aim);
    const double unit = balanced.k_unit() / given.k_unit() * (given.m_unit() / balanced.m_unit());
    measured_block own = given.measure(scaling.restored(found.result.found.x), aim.count);
    for (std::size_t j = 0; j < aim.count; ++j) {
        const measured_pair& pair = found.result.found.pairs[j];
        own.pairs[j].move_to(unit * pair.value);
        own.pairs[j].condition = pair.condition;
        own.pairs[j].error = found.test.has_converged(pair) ? unit * pair.error : HUGE_VAL;
    }
    found.test = pair_test(request.options, given).among(own.pairs);
    found.result.found = std::move(own);
    found.result.method += " and balancing";
    return found;
}

/// Tries again where a loose tolerance has stopped the search too early for a sensitive eigenvalue,
/// and then with balancing. Waits.
inline judged_search search_any_pencil(const pencil& given, const eigen_request& request) {
    eigen_options aim = request.options;
    judged_search found = search_and_judge(given, {}, request, aim);
    const auto is_final = [&] {
        return found.converged() == aim.count || found.result.iterations >= aim.max_iterations;
    };
    if (!is_final() && !pair_test(aim, given).aims_at_rounding()) {
        aim.tolerance.reset();
        found = search_and_judge(given, {}, request, aim);
    }
    if (!is_final())
        if (judged_search other = search_balanced(given, request, aim);
            other.converged() > found.converged())
            found = std::move(other);
    if (given.type != request.k.values.type())
        pair_conjugates(found.result.found.pairs, found.test);
    return found;
}

} // namespace spectral

SPARSECL_BODY found_eigenpairs find_eigenpairs(const eigen_request& request) {
    spectral::require_operands(request);
    const profile_scope scope(request.k.pattern.owner(), "eigenpairs");
    const type_tag own = request.k.values.type();
    const spectral::pencil given(request.k, request.mass,
                                 request.is_hermitian ? own : own.as_complex(),
                                 request.is_hermitian);
    if (!given.is_hermitian) given.require_whole();
    spectral::judged_search found =
        given.is_hermitian ? spectral::search_and_judge(given, spectral::require_hermitian(given),
                                                        request, request.options)
                           : spectral::search_any_pencil(given, request);
    return spectral::presented(given, found.test, request.options.count, std::move(found.result));
}

} // namespace sparsecl::detail
