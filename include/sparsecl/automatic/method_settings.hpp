// Reads the settings of one method among nested ones.
// Messages put keys in backquotes, by which the tool turns them into its flags.
#pragma once

#include "../core/error.hpp"
#include "../solvers/solve_report.hpp"
#include "keys.hpp"
#include "settings.hpp"

#include <algorithm>
#include <charconv>
#include <cmath>
#include <cstddef>

namespace sparsecl::detail {

/// One method, which is the outermost solver or a part that is nested in it.
class method_settings {
public:
    explicit method_settings(settings all, std::string name_key = "solver")
        : all_(std::move(all)), key_(std::move(name_key)) {}

    [[nodiscard]] const settings& all() const { return all_; }
    /// The key that names it.
    [[nodiscard]] const std::string& key() const { return key_; }
    /// Empty if it is left to the choice, or to a default.
    [[nodiscard]] std::string name() const { return all_.get(key_).value_or(""); }
    [[nodiscard]] bool is_outermost() const { return key_ == "solver"; }
    [[nodiscard]] bool is_solver() const {
        return is_outermost() || is_listed(name(), solver_names);
    }

    [[nodiscard]] bool is_direct() const { return is_listed(name(), direct_names); }

    [[nodiscard]] std::string key_of(std::string_view option) const {
        return is_outermost() ? std::string(option) : join({key_, ".", option});
    }
    [[nodiscard]] method_settings part(std::string_view option) const {
        return method_settings(all_, key_of(option));
    }

    [[nodiscard]] std::optional<std::string> word(std::string_view option) const {
        return all_.get(key_of(option));
    }

    [[nodiscard]] bool flag(std::string_view option) const {
        const std::string value = word(option).value_or("false");
        if (!is_listed(value, "true, on, yes, 1, false, off, no, 0"))
            fail<invalid_argument>(
                {"`", key_of(option), "` must be true or false, not ", excerpt(value)});
        return is_listed(value, "true, on, yes, 1");
    }

    [[nodiscard]] double number(std::string_view option, double usual) const {
        const std::optional<std::string> value = word(option);
        if (!value) return usual;
        const double found = parsed(*value);
        if (!(found >= 0 && std::isfinite(found)))
            fail<invalid_argument>(
                {"`", key_of(option), "` needs a number, 0 or more, not ", excerpt(*value)});
        return found;
    }

    /// It may be written as 1e4. One beyond the range is as good as the largest.
    [[nodiscard]] std::size_t count(std::string_view option, std::size_t usual) const {
        const std::optional<std::string> value = word(option);
        if (!value) return usual;
        const double found = parsed(*value);
        if (!(found >= 0 && found == std::floor(found)))
            fail<invalid_argument>(
                {"`", key_of(option), "` needs a whole number, 0 or more, not ", excerpt(*value)});
        return static_cast<std::size_t>(std::min(found, 0x1p62));
    }

private:
    /// NaN unless all of the text is a number.
    static double parsed(std::string_view text) {
        if (text.starts_with('+')) text.remove_prefix(1);
        double found = 0;
        const auto [end, failure] = std::from_chars(text.data(), text.data() + text.size(), found);
        return failure == std::errc{} && end == text.data() + text.size() ? found : std::nan("");
    }

    settings all_;
    std::string key_;
};

/// With the tolerances and the limit on iterations that a solver's settings name.
inline solve_options with_limits_of(const method_settings& solver, solve_options options) {
    options.tolerance = solver.number("tol", options.tolerance);
    options.absolute_tolerance = solver.number("abs-tol", options.absolute_tolerance);
    options.max_iterations = solver.count("max-iterations", options.max_iterations);
    return options;
}

/// The first preconditioner that is no solver itself, which may still be unnamed.
inline method_settings innermost_preconditioner(const settings& given) {
    method_settings part = method_settings(given).part("precond");
    while (part.is_solver()) part = part.part("precond");
    return part;
}

} // namespace sparsecl::detail
