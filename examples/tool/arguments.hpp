// Splits the command line into operands and options, and refuses what a command does not take.
#pragma once

#include <set>
#include <sparsecl/core/error.hpp>
#include <sparsecl/core/text.hpp>

#include <algorithm>
#include <charconv>
#include <map>
#include <optional>
#include <span>
#include <vector>

namespace tool {

using names = std::initializer_list<std::string_view>;
using name_list = std::set<std::string>;

[[noreturn]] inline void refuse(sparsecl::detail::text_pieces message) {
    sparsecl::detail::fail<sparsecl::invalid_argument>(message);
}

inline bool is_among(std::string_view name, names all) {
    return std::find(all.begin(), all.end(), name) != all.end();
}

class arguments {
public:
    /// The `known` options take a value, as `--name value` or `--name=value`, and `flags` take
    /// none.
    arguments(std::span<char* const> words, std::size_t fewest, std::size_t most,
              const name_list& known, const name_list& flags = {}) {
        for (std::size_t i = 0; i < words.size(); ++i) {
            const std::string word = words[i];
            if (word.size() < 2 || word[0] != '-') {
                operands_.push_back(word);
                continue;
            }
            const std::string name = word.substr(0, word.find('='));
            if (flags.contains(name)) {
                if (name != word) refuse({name, " takes no value"});
                options_.try_emplace(name);
                continue;
            }
            if (!known.contains(name)) refuse({"unknown option ", name, "; see sparsecl --help"});
            std::string value = word.substr(std::min(name.size() + 1, word.size()));
            if (name == word && i + 1 < words.size() && !is_option(words[i + 1]))
                value = words[++i];
            if (value.empty()) refuse({name, " needs a value"});
            options_[name] = value;
        }
        if (operands_.size() < fewest)
            refuse(
                {operands_.empty() ? "" : "the second ", "MATRIX is missing; see sparsecl --help"});
        if (operands_.size() > most) refuse({"unexpected argument ", operands_[most]});
    }

    [[nodiscard]] std::optional<std::string> operand(std::size_t position) const {
        if (position >= operands_.size()) return {};
        return operands_[position];
    }

    [[nodiscard]] std::optional<std::string> text(const std::string& name) const {
        const auto found = options_.find(name);
        if (found == options_.end()) return {};
        return found->second;
    }

    [[nodiscard]] bool has(const std::string& name) const { return options_.contains(name); }

    /// The first of `choices` is the default.
    [[nodiscard]] std::string choice(const std::string& name, names choices) const {
        std::string value = text(name).value_or(std::string(*choices.begin()));
        std::string all;
        for (const std::string_view option : choices) {
            if (option == value) return value;
            all += all.empty() ? "" : ", ";
            all += option;
        }
        refuse({name, " cannot be '", value, "'; choose from ", all});
    }

    template <class Number>
    [[nodiscard]] Number amount(const std::string& name, Number fallback) const {
        const std::optional<std::string> value = text(name);
        if (!value) return fallback;
        Number number{};
        const char* const end = value->data() + value->size();
        const auto parsed = std::from_chars(value->data(), end, number);
        if (parsed.ec != std::errc{} || parsed.ptr != end || !(number >= Number{}))
            refuse({name, " needs a ", std::integral<Number> ? "whole " : "",
                    "number, 0 or more, not '", *value, "'"});
        return number;
    }

private:
    static bool is_option(std::string_view word) { return word.starts_with("--") || word == "-o"; }

    std::vector<std::string> operands_;
    std::map<std::string, std::string> options_;
};

} // namespace tool
