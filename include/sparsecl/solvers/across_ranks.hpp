// What a solve needs so that several processes all take the same path.
#pragma once

#include "linear_system.hpp"

namespace sparsecl::detail {

inline const collective* ranks_of(const operator_ptr& a) {
    return a ? a->shape().ranks : nullptr;
}

/// A process's own operator among exchanges, whose failure reaches all. A user's callable may make
/// exchanges of its own, so each call of one ends with a check. After any other failure, the
/// process goes on with NaN until the next. With `spans`, it is a part of one operator on all.
/// Collective.
inline operator_ptr guarded(const collective& ranks, const operator_ptr& own, bool spans = false) {
    operator_shape shape = own->shape();
    shape.ranks = spans ? &ranks : nullptr;
    if (!holds_anywhere(&ranks, shape.owner == nullptr))
        return make_block_operator(
            shape, [&ranks, own](const dense_block& r, const dense_block& z) {
                if (!ranks.run_alone([&] { own->apply(r, z); }))
                    fill_range(elements_of(z), scalar::of(z.type(), std::nan("")));
            });
    const operator_ptr adjoint = spans ? own->given_adjoint() : nullptr;
    return make_operator(
        shape,
        [&ranks, own](const strided& r, const strided& z) {
            ranks.run_together([&] { own->apply(r, z); });
        },
        adjoint ? guarded(ranks, adjoint, spans) : nullptr);
}

/// Throws unless all processes give the same numbers.
inline void require_same_numbers(const collective& ranks, std::vector<double> numbers,
                                 std::string_view complaint) {
    const std::size_t count = numbers.size();
    for (std::size_t k = 0; k < count; ++k) numbers.push_back(-numbers[k]);
    ranks.take_largest(numbers);
    for (std::size_t k = 0; k < count; ++k)
        if (numbers[k] != -numbers[count + k]) fail<invalid_argument>({complaint});
}

/// Throws unless all processes ask for the same. Any one's monitor can stop them all.
inline solve_options agreed_options(const collective* ranks, solve_options own,
                                    bool has_preconditioner) {
    if (ranks == nullptr) return own;
    const auto number = [](auto value) { return static_cast<double>(value); };
    constexpr std::string_view complaint =
        "the ranks ask for different options, or only some have a preconditioner";
    require_same_numbers(*ranks,
                         {own.tolerance, own.absolute_tolerance, number(own.max_iterations),
                          number(own.restart), number(own.shadow_vectors), number(own.warm_start),
                          number(access::inside(own.null_space).size()), number(has_preconditioner),
                          number(own.column_tolerances.size())},
                         complaint);
    if (!own.column_tolerances.empty())
        require_same_numbers(*ranks, own.column_tolerances, complaint);
    if (holds_anywhere(ranks, static_cast<bool>(own.monitor)))
        own.monitor = [ranks, given = own.monitor](std::size_t iterations, double residual) {
            return !holds_anywhere(ranks, given && !given(iterations, residual));
        };
    return own;
}

/// The preconditioner as a solve across processes applies it. A solver folds a diagonal into its
/// own steps, so it is one only if all are.
inline operator_ptr agreed_preconditioner(const collective* ranks, const operator_ptr& m) {
    if (ranks == nullptr || !m) return m;
    const bool is_spread = m->shape().ranks == ranks;
    require_same_numbers(*ranks, {is_spread ? 1.0 : 0.0},
                         "only some ranks have a preconditioner that spans them all");
    return is_spread || !holds_anywhere(ranks, m->as_diagonal() == nullptr) ? m
                                                                            : guarded(*ranks, m);
}

} // namespace sparsecl::detail
