// A dense vector, a sparse one or a constant, as operations take it and kernels read it.
#pragma once

#include "sparse_vector.hpp"

namespace sparsecl::detail {

/// The indices that an operation walks along.
struct domain {
    std::size_t size;
    /// None for all indices.
    std::optional<buffer> indices{};
    /// Whether an index may come twice.
    bool is_merged = false;

    static domain of(const entry_list& list) { return {list.size(), list.indices}; }
};

/// See kernels/graph/operand.cl.
enum class operand_form : cl_ulong { constant, full, dense, aligned, searched };

/// Fills OPERAND.
struct bound_operand {
    operand_form form;
    strided values{};
    buffer indices{};

    void pass_to(kernel_call& call) const;
};

struct operand {
    context ctx;
    std::size_t size;
    number fill;
    /// Unless it is sparse.
    bound_operand plain{operand_form::constant};
    std::shared_ptr<sparse_data> sparse{};

    static operand of(const strided& x);
    static operand of(const std::shared_ptr<sparse_data>& x);

    [[nodiscard]] type_tag type() const { return fill.type(); }
    [[nodiscard]] bool is_constant() const;
    [[nodiscard]] const entry_list* short_list() const;
    [[nodiscard]] domain own_domain() const;

    /// With a dense vector's zeros as no entries.
    [[nodiscard]] operand without_zeros() const;
    /// A copy if writing `y` element by element could change it.
    [[nodiscard]] operand apart_from(const strided& y) const;

    /// A list is searched if the walk is short. For all indices, the dense form pays.
    [[nodiscard]] bound_operand along(const domain& walked) const;
};

void require_alike(const operand& x, const operand& y);

template <class X>
inline constexpr bool is_sparse_vector = false;
template <class Value, class Index>
inline constexpr bool is_sparse_vector<sparse_vector<Value, Index>> = true;

template <class X>
concept any_sparse_vector = is_sparse_vector<std::remove_cvref_t<X>>;

template <class X>
concept either_vector = any_sparse_vector<X> || any_vector<X>;
template <class Y>
concept either_output = writable_vector<Y> ||
    (any_sparse_vector<Y> && !std::is_const_v<std::remove_reference_t<Y>>);

/// The index type of X if it is sparse, or else `Otherwise`.
template <class X, class Otherwise = std::int32_t>
struct sparse_index : std::type_identity<Otherwise> {};
template <class Value, class Index, class Otherwise>
struct sparse_index<sparse_vector<Value, Index>, Otherwise> : std::type_identity<Index> {};

template <class X, class Y = X>
using index_among =
    typename sparse_index<std::remove_cvref_t<X>,
                          typename sparse_index<std::remove_cvref_t<Y>>::type>::type;

/// They share their value type and, if both are sparse, their index type.
template <class X, class Y>
concept vector_like = either_vector<X> && std::same_as<value_of<X>, value_of<Y>> &&
    std::same_as<index_among<X, Y>, index_among<Y, X>>;

template <either_vector X>
operand operand_of(const X& x) {
    if constexpr (any_sparse_vector<X>)
        return operand::of(access::inside(x));
    else
        return operand::of(range_of(x));
}

} // namespace sparsecl::detail

#ifndef SPARSECL_COMPILED
#include "operand.ipp"
#endif
