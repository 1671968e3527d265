// The bodies of settings.hpp.
#pragma once

#include "../core/error.hpp"
#include "settings.hpp"

#include "keys.hpp"

#include <algorithm>
#include <vector>

namespace sparsecl {
namespace detail {

inline constexpr std::string_view blanks = " \t\r\n";

/// Takes the characters before any of `ends` off the front of `text`.
inline std::string_view take_until(std::string_view& text, std::string_view ends) {
    const std::string_view front = text.substr(0, text.find_first_of(ends));
    text.remove_prefix(front.size());
    return front;
}

inline void skip(std::string_view& text, std::string_view characters) {
    text.remove_prefix(std::min(text.find_first_not_of(characters), text.size()));
}

/// Without blanks or a pair of quotes around it, and in lower case.
inline std::string bare_word(std::string_view word) {
    skip(word, blanks);
    word = word.substr(0, word.find_last_not_of(blanks) + 1);
    if (word.size() >= 2 && word.front() == word.back() &&
        (word.front() == '"' || word.front() == '\''))
        word = word.substr(1, word.size() - 2);
    return lower_case(word);
}

} // namespace detail

SPARSECL_BODY settings::settings(std::initializer_list<entry> entries) {
    for (const auto& [key, value] : entries) add(key, value);
}

SPARSECL_BODY settings::settings(const std::map<std::string, std::string>& entries) {
    for (const auto& [key, value] : entries) add(key, value);
}

SPARSECL_BODY std::optional<std::string> settings::get(std::string_view key) const {
    const auto found = entries_.find(usual_key(key));
    if (found == entries_.end()) return {};
    return found->second;
}

SPARSECL_BODY settings& settings::set(std::string_view key, std::string_view value) {
    entries_[usual_key(key)] = usual_value(value);
    return *this;
}

SPARSECL_BODY std::string settings::usual_key(std::string_view given) {
    std::string key = detail::bare_word(given);
    std::replace(key.begin(), key.end(), '_', '-');
    std::string usual;
    for (std::string_view rest = key;; rest.remove_prefix(1)) {
        const std::string_view part = detail::take_until(rest, ".");
        const auto known = std::find_if(detail::setting_keys.begin(), detail::setting_keys.end(),
                                        [&](const detail::setting_key& each) {
                                            return !part.empty() && each.long_name == part;
                                        });
        usual += known != detail::setting_keys.end() ? known->name : part;
        if (rest.empty()) return usual;
        usual += '.';
    }
}

SPARSECL_BODY std::string settings::usual_value(std::string_view given) {
    std::string value = detail::bare_word(given);
    std::replace(value.begin(), value.end(), '_', '-');
    return value;
}

SPARSECL_BODY void settings::add(std::string_view key, std::string_view value) {
    if (const auto earlier = get(key); earlier && *earlier != usual_value(value))
        detail::fail<invalid_argument>({"the setting ", detail::excerpt(key),
                                        " is given twice, as ", detail::excerpt(*earlier), " and ",
                                        detail::excerpt(value)});
    set(key, value);
}

SPARSECL_BODY void settings::parse(std::string_view text) {
    using namespace detail;
    constexpr std::string_view byte_order_mark = "\xEF\xBB\xBF";
    if (text.starts_with(byte_order_mark)) text.remove_prefix(byte_order_mark.size());
    if (text.find('\0') != std::string_view::npos)
        fail<invalid_argument>(
            {"the settings hold a null character; save them as UTF-8, not UTF-16"});
    for (skip(text, " \t\r\n,"); !text.empty(); skip(text, " \t\r\n,")) {
        if (text.front() == '#') {
            take_until(text, "\r\n");
            continue;
        }
        const std::string_view key = take_until(text, " \t\r\n,#=");
        skip(text, " \t");
        if (!text.starts_with('=')) {
            add(key, "true");
            continue;
        }
        text.remove_prefix(1);
        skip(text, " \t");
        const std::string_view value = take_until(text, " \t\r\n,#");
        if (key.empty())
            fail<invalid_argument>({"the value ", excerpt(value), " has no key before its ="});
        if (value.empty() || value.find('=') != std::string_view::npos)
            fail<invalid_argument>({"the setting ", excerpt(key), " needs one value after its ="});
        if (text.size() > 1 && text[0] == ',' && text[1] >= '0' && text[1] <= '9')
            fail<invalid_argument>(
                {"the setting ", excerpt(key), " needs a decimal point, not a comma"});
        add(key, value);
    }
}

SPARSECL_BODY std::string to_string(const settings& given) {
    // The table's order, level by level.
    const auto rank = [](std::string_view key) {
        std::vector<const detail::setting_key*> path;
        for (; !key.empty(); detail::skip(key, "."))
            path.push_back(detail::find_key(detail::take_until(key, ".")));
        return path;
    };
    std::multimap<std::vector<const detail::setting_key*>, std::string> words;
    for (const auto& [key, value] : given.entries())
        words.emplace(rank(key), detail::join({key, "=", value}));
    std::string text;
    for (const auto& [place, word] : words) detail::append(text, {text.empty() ? "" : " ", word});
    return text;
}

} // namespace sparsecl
