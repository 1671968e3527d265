// The bodies of built_in.hpp.
#pragma once

#include "built_in.hpp"

#include <cmath>

namespace sparsecl {
namespace ops {

SPARSECL_BODY unary_operator identity() {
    return {"identity", "x"};
}

SPARSECL_BODY unary_operator one() {
    return {"one", "1"};
}

SPARSECL_BODY unary_operator negate() {
    return {"negate", "-x"};
}

SPARSECL_BODY unary_operator index() {
    return {"index", "i"};
}

SPARSECL_BODY binary_operator plus() {
    return {"plus", "add(x, y)"};
}

SPARSECL_BODY binary_operator minus() {
    return {"minus", "x - y"};
}

SPARSECL_BODY binary_operator times() {
    return {"times", "multiply(x, y)"};
}

SPARSECL_BODY binary_operator min() {
    return {"min", "smaller(x, y)"};
}

SPARSECL_BODY binary_operator max() {
    return {"max", "larger(x, y)"};
}

SPARSECL_BODY binary_operator first() {
    return {"first", "x"};
}

SPARSECL_BODY binary_operator second() {
    return {"second", "y"};
}

SPARSECL_BODY binary_operator pair() {
    return {"pair", "1"};
}

SPARSECL_BODY binary_operator logical_or() {
    return {"logical_or", "!is_zero(x) | !is_zero(y)"};
}

SPARSECL_BODY binary_operator logical_and() {
    return {"logical_and", "!is_zero(x) & !is_zero(y)"};
}

SPARSECL_BODY select_operator nonzero() {
    return {"nonzero", "DIFFERS(x, 0)"};
}

SPARSECL_BODY select_operator off_diagonal() {
    return {"off_diagonal", "i != j"};
}

SPARSECL_BODY select_operator above(detail::number limit) {
    return {"above", "x > limit", {{"limit", limit}}};
}

SPARSECL_BODY select_operator below(detail::number limit) {
    return {"below", "x < limit", {{"limit", limit}}};
}

} // namespace ops

namespace monoids {

SPARSECL_BODY monoid plus() {
    return {ops::plus(), 0};
}

SPARSECL_BODY monoid times() {
    return {ops::times(), 1};
}

SPARSECL_BODY monoid min() {
    return {ops::min(), HUGE_VAL};
}

SPARSECL_BODY monoid max() {
    return {ops::max(), -HUGE_VAL};
}

SPARSECL_BODY monoid logical_or() {
    return {ops::logical_or(), 0, 1};
}

SPARSECL_BODY monoid logical_and() {
    return {ops::logical_and(), 1, 0};
}

} // namespace monoids

namespace semirings {

SPARSECL_BODY semiring plus_times() {
    return {monoids::plus(), ops::times()};
}

SPARSECL_BODY semiring min_plus() {
    return {monoids::min(), {"plus", "path_length(x, y)"}};
}

SPARSECL_BODY semiring max_times() {
    return {monoids::max(), ops::times()};
}

SPARSECL_BODY semiring or_and() {
    return {monoids::logical_or(), ops::logical_and()};
}

SPARSECL_BODY semiring min_first() {
    return {monoids::min(), ops::first()};
}

} // namespace semirings

} // namespace sparsecl
