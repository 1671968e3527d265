// Element-wise operations and reductions with a user's operators, on dense and sparse vectors.
// Every element of a dense vector is an entry.
#pragma once

#include "built_in.hpp"
#include "rule.hpp"

namespace sparsecl {
namespace detail {

/// `To`, or by default the value type of X.
template <class To, class X>
using chosen_value = std::conditional_t<std::is_void_v<To>, value_of<X>, To>;

template <class X, class Y = X>
using sparse_like = sparse_vector<value_of<X>, index_among<X, Y>>;

template <class Operator, class X>
rule rule_on(rule::kind what, const Operator& op, const number& none, const X& x) {
    return {what, &access::inside(op), tag_of<index_among<X>>, none, operand_of(x)};
}

/// The result has the fill value of x if that is sparse, and else y's.
template <class X, class Y>
rule rule_on_both(rule::kind what, const binary_operator& op, const X& x, const Y& y) {
    const operand left = operand_of(x);
    const operand right = operand_of(y);
    return {what,
            &access::inside(op),
            tag_of<index_among<X, Y>>,
            (left.sparse ? left : right).fill,
            left,
            right};
}

template <bool IsSparse, class X, class Y>
auto result_of(const rule& made) {
    if constexpr (IsSparse)
        return access::wrap<sparse_like<X, Y>>(made.sparse_result());
    else
        return access::wrap<vector<value_of<X>>>(made.dense_result());
}

template <class Value>
Value total_of(rule made, const monoid& sum) {
    Value total{};
    made.none = identity_of(sum, tag_of<Value>);
    made.reduce(sum, &total);
    return total;
}

SPARSECL_NOINLINE inline void assign(const operand& x, const operand& y, const mask_data& mask,
                                     type_tag index) {
    const bool takes_index_of_mask = !x.sparse && !y.sparse && mask.source && mask.source->sparse;
    rule{rule::kind::assign,
         nullptr,
         takes_index_of_mask ? mask.source->sparse->index : index,
         (y.sparse ? y : x).fill,
         x,
         y,
         mask}
        .update(y);
}

} // namespace detail

/// y = op(x), where y may have another value type.
template <detail::any_vector X, detail::writable_vector Y>
void map(const unary_operator& op, const X& x, Y&& y) {
    using namespace detail;
    rule_on(rule::kind::map, op, value_of<Y>{}, x).store(range_of(y));
}

/// op(x), as values of type `To`.
template <class To = void, detail::any_vector X>
[[nodiscard]] vector<detail::chosen_value<To, X>> map(const unary_operator& op, const X& x) {
    using namespace detail;
    using value = chosen_value<To, X>;
    return access::wrap<vector<value>>(rule_on(rule::kind::map, op, value{}, x).dense_result());
}

/// op(x) for each entry. The result's fill value is `fill`, or by default x's.
template <class To = void, detail::any_sparse_vector X>
[[nodiscard]] auto map(const unary_operator& op, const X& x,
                       std::optional<detail::chosen_value<To, X>> fill = {}) {
    using namespace detail;
    using value = chosen_value<To, X>;
    const number none =
        fill ? number(*fill)
             : operand_of(x).fill.as(tag_of<value>, "no fill value is given, and that of x");
    return access::wrap<sparse_vector<value, index_among<X>>>(
        rule_on(rule::kind::map, op, none, x).sparse_result());
}

/// The entries for which `op` holds. The result's fill value is `fill`, or by default x's, or 0.
template <detail::either_vector X>
[[nodiscard]] detail::sparse_like<X> select(const select_operator& op, const X& x,
                                            std::optional<detail::value_of<X>> fill = {}) {
    using namespace detail;
    const number none = fill ? number(*fill) : operand_of(x).fill;
    return result_of<true, X, X>(rule_on(rule::kind::select, op, none, x));
}

/// The sum of the entries, each converted to `To`. Waits.
template <class To = void, detail::either_vector X>
[[nodiscard]] detail::chosen_value<To, X> reduce(const monoid& sum, const X& x) {
    using namespace detail;
    return total_of<chosen_value<To, X>>(rule_on(rule::kind::map, ops::identity(), 0, x), sum);
}

/// The sum of the products of the entries that both have. Nothing is conjugated. Waits.
template <detail::either_vector X, detail::vector_like<X> Y>
[[nodiscard]] detail::value_of<X> dot(const semiring& ring, const X& x, const Y& y) {
    using namespace detail;
    return total_of<value_of<X>>(rule_on_both(rule::kind::intersect, ring.multiply, x, y),
                                 ring.add);
}

/// For how many entries `op` holds. Waits.
template <detail::either_vector X>
[[nodiscard]] std::size_t count(const select_operator& op, const X& x) {
    using namespace detail;
    return static_cast<std::size_t>(
        total_of<std::int64_t>(rule_on(rule::kind::count, op, 0, x), monoids::plus()));
}

/// How many elements x allows as a mask. Waits.
template <detail::either_vector X>
[[nodiscard]] std::size_t count(const X& x) {
    if constexpr (detail::any_sparse_vector<X>)
        return x.nnz();
    else
        return count(ops::nonzero(), x);
}

/// op(x, y) where both have an entry, and the entry where only one has. Dense if either is.
template <detail::either_vector X, detail::vector_like<X> Y>
[[nodiscard]] auto elementwise_union(const binary_operator& op, const X& x, const Y& y) {
    using namespace detail;
    constexpr bool is_sparse = any_sparse_vector<X> && any_sparse_vector<Y>;
    return result_of<is_sparse, X, Y>(rule_on_both(rule::kind::unite, op, x, y));
}

/// op(x, y) where both have an entry. Sparse if either is, with the first sparse one's fill value.
template <detail::either_vector X, detail::vector_like<X> Y>
[[nodiscard]] auto elementwise_intersection(const binary_operator& op, const X& x, const Y& y) {
    using namespace detail;
    constexpr bool is_sparse = any_sparse_vector<X> || any_sparse_vector<Y>;
    return result_of<is_sparse, X, Y>(rule_on_both(rule::kind::intersect, op, x, y));
}

/// y becomes the union op(y, x). Returns the new values of the elements that changed, with `fill`
/// as the fill value, or by default y's, or x's, or 0.
template <detail::either_output Y, detail::vector_like<Y> X>
detail::sparse_like<X, Y> accumulate(const binary_operator& op, const X& x, Y&& y,
                                     std::optional<detail::value_of<X>> fill = {}) {
    using namespace detail;
    rule made = rule_on_both(rule::kind::accumulate, op, x, y);
    const operand target = operand_of(y);
    if (target.sparse) made.none = target.fill;
    return access::wrap<sparse_like<X, Y>>(*made.update(target, fill ? number(*fill) : made.none));
}

/// y = x where the mask allows. Where x has no entry there, a sparse y loses its own, and a dense y
/// takes x's fill value.
template <detail::either_output Y, detail::vector_like<Y> X>
void assign(const X& x, Y&& y, const vector_mask& mask = {}) {
    using namespace detail;
    detail::assign(operand_of(x), operand_of(y), access::inside(mask), tag_of<index_among<X, Y>>);
}

/// y = value where the mask allows.
template <detail::either_output Y>
void assign(detail::value_of<Y> value, Y&& y, const vector_mask& mask = {}) {
    using namespace detail;
    const operand target = operand_of(y);
    detail::assign(operand{target.ctx, target.size, value}, target, access::inside(mask),
                   tag_of<index_among<Y>>);
}

} // namespace sparsecl
