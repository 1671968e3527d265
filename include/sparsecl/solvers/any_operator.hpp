// One type for any matrix, preconditioner, solver or callable.
#pragma once

#include "operator_handle.hpp"
#include "operator_of.hpp"

namespace sparsecl {

/// Serves wherever a solver takes an operator or a preconditioner, at the speed of what it holds.
/// It shares a matrix's memory, as a view does, and keeps a copy of anything else.
template <floating_value Value>
class any_operator : public detail::operator_handle<Value> {
public:
    using library_type = any_operator;

    /// Empty. As a preconditioner, it stands for none.
    any_operator() : detail::operator_handle<Value>(nullptr) {}

    /// What it holds may work in single precision. A callable is given y = 0.
    template <class A>
    requires(!std::same_as<std::remove_cvref_t<A>, any_operator> &&
             detail::preconditioner_for<std::decay_t<A>, Value>)
        // NOLINTNEXTLINE(google-explicit-constructor, bugprone-forwarding-reference-overload)
        any_operator(A&& a)
        : detail::operator_handle<Value>(kept(std::forward<A>(a))) {}

    explicit operator bool() const { return this->inside_ != nullptr; }

    [[nodiscard]] std::size_t cols() const { return detail::known_shape(this->held()).cols; }

    /// Takes the values of a matrix with the pattern that it was made from. A matrix that it held
    /// stays as it is. Throws for a callable. Waits.
    template <detail::sparse_format A>
    requires std::same_as<detail::value_of<A>, Value>
    void refresh(const A& a) {
        if (*this) this->inside_ = this->inside_->refreshed(detail::storage_of(a));
    }

    friend detail::operator_ptr as_operator(const any_operator& a) { return a.inside_; }

private:
    friend detail::access;
    explicit any_operator(detail::operator_ptr inside)
        : detail::operator_handle<Value>(std::move(inside)) {}

    template <class A>
    static detail::operator_ptr kept(A&& a) {
        using namespace detail;
        using held_type = std::decay_t<A>;
        constexpr bool is_own = own_operator_on<A, Value> || own_operator_on<A, single_of<Value>>;
        if constexpr (is_own && !std::copy_constructible<held_type>) // a matrix
            return preconditioner_of<Value>(&a);
        else
            return preconditioner_of<Value>(new_shared<held_type>(std::forward<A>(a)));
    }
};

template <class A>
requires detail::own_operator_on<A, detail::value_of<A>> any_operator(const A&)
->any_operator<detail::value_of<A>>;

} // namespace sparsecl
