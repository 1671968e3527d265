// Makes a linear_operator of whatever a user passes for one.
#pragma once

#include "../dense/vector.hpp"
#include "../formats/linear_operator.hpp"

namespace sparsecl::detail {

template <class F, class Value>
concept callable_on = requires(F& f, const vector<Value>& x, vector<Value>& y) {
    f(x, y);
};

/// A user's class that derives from one of the library's, and so may have a call of its own.
template <class A>
concept extends_library_type = requires {
    typename A::library_type;
}
&&!std::same_as<A, typename A::library_type>;

/// The library's own matrices, preconditioners and solvers, which have a linear_operator inside.
template <class A, class Value>
concept own_operator_on =
    std::same_as<value_of<A>, Value> && !extends_library_type<std::remove_cvref_t<A>> &&
    requires(const A& a) {
    as_operator(a);
};

/// One of those, or anything that can be called as a(x, y) to set y = A x.
template <class A, class Value>
concept operator_on = own_operator_on<A, Value> || callable_on<A, Value>;

/// An operator that approximates A^-1. It may work in single precision.
template <class M, class Value>
concept preconditioner_for = operator_on<M, Value> || operator_on<M, single_of<Value>>;

bool is_whole(const strided& x);

/// Users' callables take whole vectors.
template <class Value, class Callable>
void call_on_vectors(Callable& callable, const strided& x, const strided& y,
                     bool starts_from_zero) {
    const auto input = access::wrap<vector<Value>>((is_whole(x) ? x : scratch_copy(x)).storage);
    auto output = access::wrap<vector<Value>>((is_whole(y) ? y : scratch_like(y)).storage);
    if (starts_from_zero) access::inside(output).set_to_zero();
    callable(input, output);
    // `y = x.clone()` and the like also give it other memory.
    if (!range_of(output).is_same_as(y)) copy_range(range_of(output), y);
}

operator_ptr in_precision(type_tag type, operator_ptr low);

/// `a` points to it: a plain pointer for the length of a call, or one that owns.
template <class Value, class Pointer>
operator_ptr operator_of(Pointer a, bool starts_from_zero = false) {
    if constexpr (own_operator_on<decltype(*a), Value>) {
        return as_operator(*a);
    } else {
        operator_ptr adjoint;
        if constexpr (requires { requires callable_on<decltype((a->adjoint)), Value>; })
            adjoint = make_operator({tag_of<Value>}, [a](const strided& x, const strided& y) {
                call_on_vectors<Value>(a->adjoint, x, y, false);
            });
        return make_operator(
            {tag_of<Value>},
            [a, starts_from_zero](const strided& x, const strided& y) {
                call_on_vectors<Value>(*a, x, y, starts_from_zero);
            },
            adjoint);
    }
}

/// A user's own is given z = 0, since it may be a solver that starts from there.
template <class Value, class Pointer>
operator_ptr preconditioner_of(Pointer m) {
    if constexpr (operator_on<decltype(*m), Value>)
        return operator_of<Value>(m, true);
    else
        return in_precision(tag_of<Value>, operator_of<single_of<Value>>(m, true));
}

/// Checks all that a preconditioner tells of itself, before a solve changes x.
void require_preconditioner_fit(const operator_ptr& m, const context& ctx, std::size_t size);

} // namespace sparsecl::detail

#ifndef SPARSECL_COMPILED
#include "operator_of.ipp"
#endif
