// Eigenpairs of distributed matrices. LOBPCG and Lanczos' method run across the ranks. A search
// that needs factors takes the whole pencil to one of them, as those would be there anyway.
#pragma once

#include "../automatic/data_steps.hpp"
#include "../preconditioners/subdomains.hpp"
#include "../spectral/eigenpairs.hpp"
#include "solve.hpp"

namespace sparsecl::detail {
namespace mpi {

/// The request's matrices are overlapped. Waits.
inline found_eigenpairs search_on_one_rank(const eigen_request& request, const group& ranks) {
    const index_space rows = row_space(request.k.pattern);
    const map_ptr all = on_one_process(request.k.arrays());
    const map_ptr own = rows.map->owners();
    const csr_storage k(subdomain_of(request.k.arrays(), *all));
    std::optional<csr_storage> mass;
    if (request.mass != nullptr) mass.emplace(subdomain_of(request.mass->arrays(), *all));
    eigen_request whole{k, mass ? &*mass : nullptr, request.options, request.is_hermitian};
    if (const std::optional<dense_block> vectors = near_null_vectors(request.data, rows))
        whole.data.near_null = all->import(*vectors, *own);

    const std::size_t count = request.options.count;
    found_eigenpairs found = ranks.together([&] {
        if (all->own != 0) return find_eigenpairs(whole);
        const type_tag value = k.values.type();
        return found_eigenpairs{
            {},
            dense_block::scratch(all->owner(), request.is_hermitian ? value : value.as_complex(), 0,
                                 count)};
    });
    const auto told = [&]<class List>(const List& list) {
        const auto items = ranks.joined(
            std::vector<std::conditional_t<std::same_as<List, std::vector<bool>>, char,
                                           typename List::value_type>>(list.begin(), list.end()));
        return List(items.begin(), items.end());
    };
    const dense_block vectors = own->import(found.vectors, *all);
    found_eigenpairs result{
        told(found.values),
        dense_block::whole(buffer::allocate(own->owner(), vectors.type(), vectors.elements()),
                           vectors.rows, count, layout::column_major),
        told(found.residuals),
        told(found.conditions),
        told(found.has_converged),
        ranks.place_of(found.iterations).total,
        told(found.method) + ", on one rank"};
    copy_block(vectors, result.vectors);
    own->owner().finish();
    return result;
}

/// Waits.
inline found_eigenpairs search_across(const eigen_request& request, const group& ranks) {
    std::optional<found_eigenpairs> found;
    try {
        found = find_eigenpairs(request);
        const std::vector<bool>& flags = found->has_converged;
        if (std::ranges::count(flags, false) == 0 ||
            found->iterations >= request.options.max_iterations)
            return *found;
    } catch (const needs_whole_pencil&) { // all ranks have come to that
    }
    try {
        return ranks.together([&] { return search_on_one_rank(request, ranks); });
    } catch (const out_of_memory&) {
        if (!found) throw;
        return *found;
    }
}

/// `describe` completes the request, and may throw on one rank alone.
template <class Value, class Describe>
found_eigenpairs search_with(const distributed::matrix<Value>& k,
                             const distributed::matrix<Value>* mass, const eigen_options& options,
                             Describe describe) {
    const group& ranks = group_of(k.comm());
    return ranks.together([&] {
        require_same_numbers(ranks, {mass != nullptr ? 1.0 : 0.0},
                             "only some ranks give a mass matrix");
        layout_ptr k_part = square_part_of(k);
        layout_ptr mass_part = mass != nullptr ? square_part_of(*mass) : nullptr;
        if (mass != nullptr) require_partition(mass->row_parts(), k.row_parts(), "the mass matrix");
        if (ranks.size > 1 && mass != nullptr) {
            const map_ptr both =
                spread_map::make(numbering_of(row_space(k_part->pattern).map)
                                     .widened(numbering_of(row_space(mass_part->pattern).map)));
            for (layout_ptr* part : {&k_part, &mass_part})
                *part = in_csr(both->square_of((*part)->csr())((*part)->arrays()));
        }
        eigen_request request{*k_part, mass_part.get(), options};
        describe(request);
        if (ranks.size == 1) return find_eigenpairs(request);

        const std::complex<double> shift = options.shift.value_or(0);
        const auto number = [](auto value) { return static_cast<double>(value); };
        const std::array asked{number(options.count),
                               number(options.largest),
                               number(options.shift.has_value()),
                               shift.real(),
                               shift.imag(),
                               options.tolerance.value_or(-1),
                               number(options.max_iterations),
                               number(request.preconditioner != nullptr),
                               number(request.data.coordinates.has_value()),
                               number(request.data.near_null.has_value())};
        ranks.require_same(std::as_bytes(std::span(asked)),
                           "the ranks ask for different options, or give different help");
        request.preconditioner = agreed_preconditioner(&ranks, request.preconditioner);
        return search_across(request, ranks);
    });
}

template <class Value, class Help>
auto hermitian_pairs(const distributed::matrix<Value>& k, const distributed::matrix<Value>* mass,
                     const eigen_options& options, Help& help) {
    return search_with(k, mass, options, [&](eigen_request& request) { request.take<Value>(help); })
        .template as<real_of<Value>, Value>();
}

template <class Value>
auto any_pairs(const distributed::matrix<Value>& k, const distributed::matrix<Value>* mass,
               const eigen_options& options) {
    using in_complex = std::complex<real_of<Value>>;
    return search_with(k, mass, options,
                       [](eigen_request& request) { request.is_hermitian = false; })
        .template as<in_complex, in_complex>();
}

} // namespace mpi
} // namespace sparsecl::detail

namespace sparsecl {

/// These four are as for one device, and collective. The result has this rank's rows of the
/// vectors.
template <class Value, detail::eigen_help<distributed::matrix<Value>> Help = problem_data<Value>>
[[nodiscard]] auto eigenpairs(const distributed::matrix<Value>& k,
                              const distributed::matrix<Value>& mass,
                              const eigen_options& options = {}, Help&& help = {}) {
    return detail::mpi::hermitian_pairs(k, &mass, options, help);
}

template <class Value, detail::eigen_help<distributed::matrix<Value>> Help = problem_data<Value>>
[[nodiscard]] auto eigenpairs(const distributed::matrix<Value>& k,
                              const eigen_options& options = {}, Help&& help = {}) {
    return detail::mpi::hermitian_pairs<Value>(k, nullptr, options, help);
}

template <class Value>
[[nodiscard]] auto general_eigenpairs(const distributed::matrix<Value>& k,
                                      const distributed::matrix<Value>& mass,
                                      const eigen_options& options = {}) {
    return detail::mpi::any_pairs(k, &mass, options);
}

template <class Value>
[[nodiscard]] auto general_eigenpairs(const distributed::matrix<Value>& k,
                                      const eigen_options& options = {}) {
    return detail::mpi::any_pairs<Value>(k, nullptr, options);
}

} // namespace sparsecl
