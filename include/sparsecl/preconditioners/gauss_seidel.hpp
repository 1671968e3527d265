// Gauss-Seidel and SSOR, as exact solves with the triangles of A = L + D + U.
#pragma once

#include "../operations/triangular_solver.hpp"
#include "arrangement.hpp"
#include "preconditioner_base.hpp"

namespace sparsecl {

struct relaxation_options {
    /// Between 0 and 2; over 1 it over-relaxes.
    double weight = 1;
    /// Takes the rows in multicolour_order(), which has few levels.
    bool multicolour = false;
};

namespace detail {

class relaxation {
public:
    /// With both triangles, it is SSOR.
    relaxation(const csr_pattern& a, const relaxation_options& options,
               const std::vector<triangle>& parts)
        : weight_(options.weight), arranged_(a, {.multicolour = options.multicolour}) {
        require_weight(weight_, 2);
        for (const triangle part : parts)
            sweeps_.emplace_back(
                trsv::ordered_nodes(arranged_.pattern(), {.is_upper = part == triangle::upper}),
                arranged_.order);
    }

    void load(const sparse_storage& a) {
        const row_reader rows = arranged_.reader_for(a);
        for (trsv::solver& sweep : sweeps_)
            sweep.load(rows, {.who = is_symmetric() ? "SSOR" : "Gauss-Seidel", .weight = weight_});
        if (!is_symmetric()) return;
        between_ = strided::whole(a.diagonal());
        scale_range(scalar::of(between_.type(), (2 - weight_) / weight_), between_);
    }

    void apply(const strided& r, const strided& z) const {
        sweeps_.front().solve(r, z);
        if (!is_symmetric()) return;
        multiply_elements(between_, z, z);
        sweeps_.back().solve(z, z);
    }

private:
    [[nodiscard]] bool is_symmetric() const { return sweeps_.size() == 2; }

    double weight_;
    arrangement arranged_;
    std::vector<trsv::solver> sweeps_;
    strided between_;
};

} // namespace detail

/// M = D / weight + L, a forward sweep, or with the upper triangle a backward one. It is not
/// symmetric.
template <floating_value Value, index_value Index = std::int32_t>
class gauss_seidel : public detail::preconditioner_base<detail::relaxation, Value, Index> {
public:
    /// Throws pivot_error for a diagonal entry that cannot be divided by. Waits.
    template <detail::format_of<Value, Index> A>
    explicit gauss_seidel(const A& a, triangle part = triangle::lower,
                          const relaxation_options& options = {})
        : gauss_seidel::preconditioner_base(detail::storage_of(a), options, std::vector{part}) {}
};

/// A forward sweep and then a backward one. It is symmetric and definite if A is.
template <floating_value Value, index_value Index = std::int32_t>
class ssor : public detail::preconditioner_base<detail::relaxation, Value, Index> {
public:
    /// Throws pivot_error for a diagonal entry that cannot be divided by. Waits.
    template <detail::format_of<Value, Index> A>
    explicit ssor(const A& a, const relaxation_options& options = {})
        : ssor::preconditioner_base(detail::storage_of(a), options,
                                    std::vector{triangle::lower, triangle::upper}) {}
};

template <detail::floating_format A>
gauss_seidel(const A&, triangle = {}, relaxation_options = {})
    -> gauss_seidel<detail::value_of<A>, detail::index_of<A>>;
template <detail::floating_format A>
ssor(const A&, relaxation_options = {}) -> ssor<detail::value_of<A>, detail::index_of<A>>;

} // namespace sparsecl
