// A user's own arithmetic: operators as OpenCL C expressions, and the monoids and semirings of
// them.
#pragma once

#include "number.hpp"

#include <optional>
#include <vector>

namespace sparsecl {

/// A scalar that an expression uses by name. It keeps the type that it is first given.
struct parameter {
    std::string name;
    detail::number value;
};

namespace detail {

struct operator_definition {
    /// A program has up to two operators, and every device takes 1,024 bytes of arguments.
    static constexpr std::size_t most_parameters = 16;

    std::string name;
    std::string expression;
    std::vector<parameter> parameters;

    void validate() const;

    void set(std::string_view word, const number& value);

    [[nodiscard]] bool is_same_as(const operator_definition& other) const;

    /// Whether the expression has an operand's name as a word.
    [[nodiscard]] bool mentions(char operand) const;

private:
    [[nodiscard]] std::size_t place_of(std::string_view word) const;

    [[noreturn]] void refuse(text_pieces cause) const;
};

enum class operator_kind { unary, binary, select };

/// An operator has no types or context of its own. It is compiled where it is first used.
template <operator_kind Kind>
class basic_operator {
public:
    /// The name shows in errors and profiles.
    SPARSECL_NOINLINE basic_operator(std::string_view name, std::string_view expression,
                                     std::vector<parameter> parameters = {})
        : inside_{std::string(name), std::string(expression), std::move(parameters)} {
        inside_.validate();
    }

    /// The same with another value of a parameter, which compiles nothing.
    [[nodiscard]] basic_operator with(std::string_view name, const number& value) const {
        basic_operator changed = *this;
        changed.inside_.set(name, value);
        return changed;
    }

private:
    friend access;
    operator_definition inside_;
};

struct monoid_values {
    number identity;
    std::optional<number> terminal;

    [[nodiscard]] bool is_same_as(const monoid_values& other) const;
};

} // namespace detail

/// A new value from the value `x` at index `i`, or in row `i` and column `j`.
using unary_operator = detail::basic_operator<detail::operator_kind::unary>;
/// Whether to keep that value.
using select_operator = detail::basic_operator<detail::operator_kind::select>;
/// A value from `x` and `y`, all of one type.
using binary_operator = detail::basic_operator<detail::operator_kind::binary>;

/// An associative and commutative operator. An infinity stands for an end of an integer type.
class monoid {
public:
    /// `terminal` is a sum that no further term can change. Products stop there.
    monoid(binary_operator sum, detail::number identity,
           std::optional<detail::number> terminal = {})
        : op(std::move(sum)), inside_{identity, terminal} {}

    binary_operator op;

private:
    friend detail::access;
    detail::monoid_values inside_;
};

struct semiring {
    semiring(monoid sum, binary_operator product)
        : add(std::move(sum)), multiply(std::move(product)) {}

    monoid add;
    /// `x` comes from a product's left operand, and `y` from its right one.
    binary_operator multiply;
};

} // namespace sparsecl

#ifndef SPARSECL_COMPILED
#include "operators.ipp"
#endif
