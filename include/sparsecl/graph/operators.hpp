// A user's own arithmetic: operators as OpenCL C expressions, and the monoids and semirings of
// them.
#pragma once

#include "number.hpp"

#include <algorithm>
#include <optional>
#include <vector>

namespace sparsecl {

/// A scalar that an expression uses by name. It keeps the type that it is first given.
struct parameter {
    std::string name;
    detail::number value;
};

namespace detail {

inline constexpr std::string_view name_characters =
    "0123456789_abcdefghijklmnopqrstuvwxyzABCDEFGHIJKLMNOPQRSTUVWXYZ";

struct operator_definition {
    /// A program has up to two operators, and every device takes 1,024 bytes of arguments.
    static constexpr std::size_t most_parameters = 16;

    std::string name;
    std::string expression;
    std::vector<parameter> parameters;

    SPARSECL_NOINLINE void validate() const {
        if (expression.find_first_not_of(" \t\r\n") == std::string::npos)
            refuse({"has no expression"});
        if (expression.find('\0') != std::string::npos) refuse({"holds a null character"});
        if (parameters.size() > most_parameters)
            refuse({"has ", parameters.size(), " parameters, more than ", most_parameters});
        for (const parameter& each : parameters) {
            const std::string& word = each.name;
            if (word.empty() || word.find_first_not_of(name_characters) != std::string::npos ||
                word.front() <= '9')
                refuse({"has a parameter ", excerpt(word), ", which is no name in C"});
            if (word == "x" || word == "y" || word == "i" || word == "j" ||
                &parameters[place_of(word)] != &each)
                refuse({"has a parameter ", excerpt(word), ", but that name is taken"});
        }
    }

    SPARSECL_NOINLINE void set(std::string_view word, const number& value) {
        number& own = parameters[place_of(word)].value;
        own = value.as(own.type(), join({"the new value of the parameter ", excerpt(word)}));
    }

    [[nodiscard]] bool is_same_as(const operator_definition& other) const {
        return expression == other.expression && name == other.name &&
               std::equal(parameters.begin(), parameters.end(), other.parameters.begin(),
                          other.parameters.end(), [](const parameter& a, const parameter& b) {
                              return a.name == b.name && a.value.is_same_as(b.value);
                          });
    }

    /// Whether the expression has an operand's name as a word.
    SPARSECL_NOINLINE [[nodiscard]] bool mentions(char operand) const {
        const auto is_in_name = [&](std::size_t k) {
            return k < expression.size() &&
                   name_characters.find(expression[k]) != std::string::npos;
        };
        for (std::size_t k = 0; k < expression.size(); ++k)
            if (expression[k] == operand && !is_in_name(k - 1) && !is_in_name(k + 1)) return true;
        return false;
    }

private:
    [[nodiscard]] std::size_t place_of(std::string_view word) const {
        for (std::size_t k = 0; k < parameters.size(); ++k)
            if (parameters[k].name == word) return k;
        refuse({"has no parameter ", excerpt(word)});
    }

    [[noreturn]] void refuse(text_pieces cause) const {
        fail<invalid_argument>({"the operator ", excerpt(name), " ", join(cause)});
    }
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

    [[nodiscard]] bool is_same_as(const monoid_values& other) const {
        return identity.is_same_as(other.identity) && terminal == other.terminal;
    }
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
