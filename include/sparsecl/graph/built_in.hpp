// The built-in operators, monoids and semirings.
#pragma once

#include "operators.hpp"

namespace sparsecl {

namespace ops {

inline unary_operator identity() {
    return {"identity", "x"};
}
inline unary_operator one() {
    return {"one", "1"};
}
inline unary_operator negate() {
    return {"negate", "-x"};
}
inline unary_operator index() {
    return {"index", "i"};
}

inline binary_operator plus() {
    return {"plus", "add(x, y)"};
}
inline binary_operator minus() {
    return {"minus", "x - y"};
}
inline binary_operator times() {
    return {"times", "multiply(x, y)"};
}
inline binary_operator min() {
    return {"min", "smaller(x, y)"};
}
inline binary_operator max() {
    return {"max", "larger(x, y)"};
}
inline binary_operator first() {
    return {"first", "x"};
}
inline binary_operator second() {
    return {"second", "y"};
}
/// 1, whatever the operands.
inline binary_operator pair() {
    return {"pair", "1"};
}
inline binary_operator logical_or() {
    return {"logical_or", "!is_zero(x) | !is_zero(y)"};
}
inline binary_operator logical_and() {
    return {"logical_and", "!is_zero(x) & !is_zero(y)"};
}

inline select_operator nonzero() {
    return {"nonzero", "DIFFERS(x, 0)"};
}
inline select_operator off_diagonal() {
    return {"off_diagonal", "i != j"};
}
inline select_operator above(detail::number limit) {
    return {"above", "x > limit", {{"limit", limit}}};
}
inline select_operator below(detail::number limit) {
    return {"below", "x < limit", {{"limit", limit}}};
}

} // namespace ops

namespace monoids {

inline monoid plus() {
    return {ops::plus(), 0};
}
inline monoid times() {
    return {ops::times(), 1};
}
inline monoid min() {
    return {ops::min(), HUGE_VAL};
}
inline monoid max() {
    return {ops::max(), -HUGE_VAL};
}
inline monoid logical_or() {
    return {ops::logical_or(), 0, 1};
}
inline monoid logical_and() {
    return {ops::logical_and(), 1, 0};
}

} // namespace monoids

namespace semirings {

inline semiring plus_times() {
    return {monoids::plus(), ops::times()};
}
/// Integer sums stop at the largest integer, which stands for infinity.
inline semiring min_plus() {
    return {monoids::min(), {"plus", "path_length(x, y)"}};
}
inline semiring max_times() {
    return {monoids::max(), ops::times()};
}
inline semiring or_and() {
    return {monoids::logical_or(), ops::logical_and()};
}
inline semiring min_first() {
    return {monoids::min(), ops::first()};
}

} // namespace semirings

} // namespace sparsecl
