// Refuses settings with a key that is unknown or would be ignored, or with a value that is not one.
#pragma once

#include "method_settings.hpp"

#include <numeric>
#include <vector>

namespace sparsecl::detail {

/// Levenshtein's.
inline std::size_t edit_distance(std::string_view a, std::string_view b) {
    std::vector<std::size_t> row(b.size() + 1);
    std::iota(row.begin(), row.end(), std::size_t{0});
    for (const char letter : a) {
        std::size_t diagonal = row[0]++;
        for (std::size_t j = 0; j < b.size(); ++j)
            diagonal = std::exchange(row[j + 1], std::min({row[j] + 1, row[j + 1] + 1,
                                                           diagonal + (letter == b[j] ? 0U : 1U)}));
    }
    return row.back();
}

inline std::string_view last_part(std::string_view key) {
    return key.substr(key.rfind('.') + 1);
}

/// Walks through the nested methods, and checks the value of each key that they have.
class settings_check {
public:
    explicit settings_check(const settings& given) : given_(&given) {
        constexpr std::size_t most = 200;
        if (given.entries().size() > most)
            fail<invalid_argument>(
                {"there are ", given.entries().size(), " settings, more than ", most});
        const method_settings outermost(given);
        if (given.get("solver"))
            require_choice("solver", outermost.name(), join({solver_names, ", ", direct_names}));
        visit(outermost);
    }

    void refuse_unused() const {
        for (const auto& [key, value] : given_->entries())
            if (std::find(usable_.begin(), usable_.end(), key) == usable_.end()) refuse(key);
    }

private:
    static void require_choice(std::string_view key, std::string_view value,
                               std::string_view choices) {
        if (!is_listed(value, choices))
            fail<invalid_argument>(
                {"`", key, "` cannot be ", excerpt(value), "; choose from ", choices});
    }

    static bool takes(const method_settings& method, const setting_key& key) {
        if (last_part(method.key()) == "smoother" && is_listed(method.name(), own_smoother_names))
            return false;
        if (method.is_direct() && is_listed(key.name, "precond, max-iterations")) return false;
        return is_listed(method.name(), key.takers) ||
               (method.is_outermost() && key.takers == solver_names);
    }

    void visit(const method_settings& method) {
        for (const setting_key& key : setting_keys) {
            if (!takes(method, key)) continue;
            usable_.push_back(method.key_of(key.name));
            const std::optional<std::string> value = method.word(key.name);
            if (!value) continue;
            if (key.kind == value_kind::word) require_choice(usable_.back(), *value, key.choices);
            if (key.kind == value_kind::count) (void)method.count(key.name, 0);
            if (key.kind == value_kind::number) (void)method.number(key.name, 0);
            if (key.kind == value_kind::flag) (void)method.flag(key.name);
            if (key.kind == value_kind::part) visit_part(method, key.name);
        }
    }

    void visit_part(const method_settings& owner, std::string_view option) {
        const method_settings part = owner.part(option);
        const std::string name = part.name();
        require_choice(part.key(), name, join({preconditioner_names, ", ", solver_names}));
        if (name == "lsqr") fail<invalid_argument>({"lsqr cannot be an inner solver"});
        if (option != "precond" && name == "none")
            fail<invalid_argument>({"`", part.key(), "` cannot be none"});
        if (option == "smoother" && (is_listed(name, "amg, cpr, schur, ams") || part.is_solver()))
            fail<invalid_argument>(
                {"`", part.key(), "` must be a preconditioner other than amg, cpr, schur and ams"});
        if (name == "none" && owner.flag("mixed"))
            fail<invalid_argument>(
                {"`", owner.key_of("mixed"), "` needs a preconditioner or an inner solver"});
        if (name == "none" && owner.name() == "refine")
            fail<invalid_argument>({"refine needs a preconditioner or an inner solver"});
        visit(part);
    }

    [[noreturn]] void refuse(const std::string& key) const {
        const setting_key* const known = find_key(last_part(key));
        const std::size_t dot = key.rfind('.');
        const std::string owner = dot == std::string::npos ? "solver" : key.substr(0, dot);
        const std::optional<std::string> method = given_->get(owner);
        const bool is_in_a_part =
            std::find(usable_.begin(), usable_.end(), owner) != usable_.end() &&
            (dot == std::string::npos || find_key(last_part(owner))->kind == value_kind::part);
        const std::string suggestion = nearest(key);
        if (known == nullptr || !is_in_a_part || known->takers.empty())
            fail<invalid_argument>(
                {"there is no setting ", excerpt(key), "; the nearest is `", suggestion, "`"});

        if (owner == "solver" && !known->is_for_solvers() &&
            !is_listed(method.value_or(""), direct_names))
            fail<invalid_argument>({"`", key, "` is no option of a solver; the nearest is `",
                                    last_part(suggestion) == key ? suggestion : "precond." + key,
                                    "`"});
        if (!method)
            fail<invalid_argument>(
                {"`", key, "` needs `", owner, "`, such as ", known->first_taker()});
        fail<invalid_argument>({"`", key, "` does not apply to `", owner, "=", *method,
                                "`; the nearest usable key is `", suggestion, "`"});
    }

    /// Among the keys that the named methods have, and then among those of any method. The last
    /// parts count most, so that an option under the wrong prefix is found under the right one.
    [[nodiscard]] std::string nearest(std::string_view given) const {
        const std::string_view key =
            given.substr(given.size() - std::min<std::size_t>(given.size(), 100));
        std::vector<std::string> candidates = usable_;
        if (find_key(last_part(key)) == nullptr)
            for (const setting_key& other : setting_keys)
                candidates.push_back(join({other.is_for_solvers() ? "" : "precond.", other.name}));
        const auto distance = [&](std::string_view other) {
            return std::pair(edit_distance(last_part(key), last_part(other)),
                             edit_distance(key, other));
        };
        return *std::min_element(
            candidates.begin(), candidates.end(),
            [&](std::string_view a, std::string_view b) { return distance(a) < distance(b); });
    }

    const settings* given_;
    std::vector<std::string> usable_{"solver"};
};

inline void check_settings(const settings& given) {
    settings_check(given).refuse_unused();
}

} // namespace sparsecl::detail
