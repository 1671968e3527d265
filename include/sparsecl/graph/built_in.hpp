// The built-in operators, monoids and semirings.
#pragma once

#include "operators.hpp"

namespace sparsecl {
namespace ops {

unary_operator identity();
unary_operator one();
unary_operator negate();
unary_operator index();

binary_operator plus();
binary_operator minus();
binary_operator times();
binary_operator min();
binary_operator max();
binary_operator first();
binary_operator second();
/// 1, whatever the operands.
binary_operator pair();
binary_operator logical_or();
binary_operator logical_and();

select_operator nonzero();
select_operator off_diagonal();
select_operator above(detail::number limit);
select_operator below(detail::number limit);

} // namespace ops

namespace monoids {

monoid plus();
monoid times();
monoid min();
monoid max();
monoid logical_or();
monoid logical_and();

} // namespace monoids

namespace semirings {

semiring plus_times();
/// Integer sums stop at the largest integer, which stands for infinity.
semiring min_plus();
semiring max_times();
semiring or_and();
semiring min_first();

} // namespace semirings

} // namespace sparsecl

#ifndef SPARSECL_COMPILED
#include "built_in.ipp"
#endif
