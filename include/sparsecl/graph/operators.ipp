// The bodies of operators.hpp.
#pragma once

#include "operators.hpp"

#include <algorithm>

namespace sparsecl::detail {

inline constexpr std::string_view name_characters =
    "0123456789_abcdefghijklmnopqrstuvwxyzABCDEFGHIJKLMNOPQRSTUVWXYZ";

SPARSECL_BODY void operator_definition::validate() const {
    if (expression.find_first_not_of(" \t\r\n") == std::string::npos) refuse({"has no expression"});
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

SPARSECL_BODY void operator_definition::set(std::string_view word, const number& value) {
    number& own = parameters[place_of(word)].value;
    own = value.as(own.type(), join({"the new value of the parameter ", excerpt(word)}));
}

SPARSECL_BODY bool operator_definition::is_same_as(const operator_definition& other) const {
    return expression == other.expression && name == other.name &&
           std::equal(parameters.begin(), parameters.end(), other.parameters.begin(),
                      other.parameters.end(), [](const parameter& a, const parameter& b) {
                          return a.name == b.name && a.value.is_same_as(b.value);
                      });
}

SPARSECL_BODY bool operator_definition::mentions(char operand) const {
    const auto is_in_name = [&](std::size_t k) {
        return k < expression.size() && name_characters.find(expression[k]) != std::string::npos;
    };
    for (std::size_t k = 0; k < expression.size(); ++k)
        if (expression[k] == operand && !is_in_name(k - 1) && !is_in_name(k + 1)) return true;
    return false;
}

SPARSECL_BODY std::size_t operator_definition::place_of(std::string_view word) const {
    for (std::size_t k = 0; k < parameters.size(); ++k)
        if (parameters[k].name == word) return k;
    refuse({"has no parameter ", excerpt(word)});
}

SPARSECL_BODY void operator_definition::refuse(text_pieces cause) const {
    fail<invalid_argument>({"the operator ", excerpt(name), " ", join(cause)});
}

SPARSECL_BODY bool monoid_values::is_same_as(const monoid_values& other) const {
    return identity.is_same_as(other.identity) && terminal == other.terminal;
}

} // namespace sparsecl::detail
