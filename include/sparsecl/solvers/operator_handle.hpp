// The typed face of a linear_operator, which the public preconditioners and solvers share.
#pragma once

#include "../operations/spmm.hpp"

namespace sparsecl::detail {

/// y = A x, for a user's operands, which may overlap.
void apply_checked(const linear_operator& a, const strided& x, const strided& y);

/// Throws for an operator that is a callable.
operator_shape known_shape(const linear_operator& a);

/// Copies are cheap, and a refresh of one leaves the others as they are.
template <class Value>
class operator_handle {
public:
    using value_type = Value;

    [[nodiscard]] std::size_t rows() const { return known_shape(held()).rows; }
    [[nodiscard]] const sparsecl::context& context() const { return *known_shape(held()).owner; }

    /// z = M^-1 r. z may be r.
    void operator()(const vector_view<const Value>& r, const vector_view<Value>& z) const {
        apply_checked(held(), range_of(r), range_of(z));
    }

    /// The same for each column.
    void operator()(const dense_view<const Value>& r, const dense_view<Value>& z) const {
        multiply_checked(scalar(Value{1}), held(), block_of(r), scalar(Value{}), block_of(z));
    }

    friend operator_ptr as_operator(const operator_handle& handle) {
        if (!handle.inside_) fail_moved_from();
        return handle.inside_;
    }

protected:
    friend access;
    explicit operator_handle(operator_ptr inside) : inside_(std::move(inside)) {}

    [[nodiscard]] const linear_operator& held() const {
        if (!inside_) fail<invalid_argument>({"the operator is empty, or has been moved from"});
        return *inside_;
    }

    operator_ptr inside_;
};

/// For one that is made from a matrix.
template <class Value, class Index>
class refreshable_handle : public operator_handle<Value> {
public:
    /// Takes the values of a matrix with the same pattern. Waits.
    template <format_of<Value, Index> A>
    void refresh(const A& a) {
        this->inside_ = this->held().refreshed(storage_of(a));
    }

protected:
    using operator_handle<Value>::operator_handle;
};

} // namespace sparsecl::detail

#ifndef SPARSECL_COMPILED
#include "operator_handle.ipp"
#endif
