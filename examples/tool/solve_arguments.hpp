// The options of `sparsecl solve`, which are the library's settings spelled as flags.
#pragma once

#include "arguments.hpp"

#include <sparsecl/automatic/check_settings.hpp>

#include <cstring>
#include <fstream>
#include <sstream>

namespace tool {

namespace scl = sparsecl;

inline std::string flag_for(const scl::detail::setting_key& key) {
    return "--" + std::string(key.name);
}

inline arguments solve_arguments(std::span<char* const> words) {
    name_list known{"--type",        "-o",         "--config",    "--guess",
                    "--history",     "--inner",    "--inner-tol", "--near-null",
                    "--coordinates", "--gradient", "--mass"};
    name_list flags;
    for (const scl::detail::setting_key& key : scl::detail::setting_keys)
        (key.kind == scl::detail::value_kind::flag ? flags : known).insert(flag_for(key));
    return {words, 1, 2, known, flags};
}

/// Their lines of the help.
inline std::string help_on_settings() {
    using namespace scl::detail;
    constexpr std::size_t column = 34;
    std::string text;
    for (const setting_key& key : setting_keys) {
        const std::string_view value = key.kind == value_kind::flag     ? ""
                                       : key.kind == value_kind::count  ? " N"
                                       : key.kind == value_kind::number ? " X"
                                                                        : " NAME";
        std::string line = join({"  ", flag_for(key), value});
        line.resize(column, ' ');
        const bool is_for_all = key.takers.empty() || key.takers == solver_names;
        const std::string solvers = join({solver_names, ", ", direct_names});
        const std::string_view choices = key.name == "solver"    ? solvers
                                         : key.name == "precond" ? preconditioner_names
                                                                 : key.choices;
        std::istringstream words(join({is_for_all ? "" : key.takers, is_for_all ? "" : ": ",
                                       key.meaning, choices.empty() ? "" : "; from ", choices}));
        for (std::string word; words >> word; append(line, {word, " "}))
            if (line.size() + word.size() > 100)
                append(text, {std::exchange(line, std::string(column, ' ')), "\n"});
        append(text, {line, "\n"});
    }
    return text;
}

/// Turns flags into settings, and settings back into flags.
class solve_flags {
public:
    explicit solve_flags(const arguments& args)
        : args_(&args), preconditioner_key_(args.has("--inner") ? "precond.precond" : "precond") {}

    /// Those of --config, overridden by the flags. Refuses any that would be ignored.
    [[nodiscard]] scl::settings settings() const {
        using namespace scl::detail;
        scl::settings all = args_->has("--config")
                                ? read_config(args_->text("--config").value_or(""))
                                : scl::settings();
        if (const auto inner = args_->text("--inner")) {
            if (!is_listed(*inner, solver_names))
                refuse({"--inner cannot be '", *inner, "'; choose from ", solver_names});
            if (all.get("precond"))
                refuse({"--inner would replace the precond of --config; nest the solvers there"});
            all.set("precond", *inner);
        }
        if (const auto tolerance = args_->text("--inner-tol")) {
            if (!args_->has("--inner")) refuse({"--inner-tol needs --inner, such as cg"});
            all.set("precond.tol", *tolerance);
        }
        for (const setting_key& key : setting_keys)
            if (const auto value = args_->text(flag_for(key));
                value && !(key.name == "null-space" && *value != "constants"))
                place(key, key.kind == value_kind::flag ? "true" : *value, all);
        if (all.get("null-space") &&
            args_->text("--null-space").value_or("constants") != "constants")
            refuse({"give the null space only in --config or by --null-space"});
        check_settings(all);

        if (args_->has("--near-null") && args_->has("--coordinates"))
            refuse({"give only one of --near-null and --coordinates"});
        return all;
    }

    /// Words of settings, as they would be typed here. Those that have no flag stay as they are.
    [[nodiscard]] std::string spelled(std::string_view settings) const {
        std::string text;
        std::istringstream words{std::string(settings)};
        for (std::string word; words >> word;) {
            const std::size_t equals = std::min(word.find('='), word.size());
            const std::string flag = flag_of(word.substr(0, equals));
            const std::string value = word.substr(std::min(equals + 1, word.size()));
            const bool has_value = !value.empty() && value != "true";
            scl::detail::append(
                text, {text.empty() ? "" : " ", flag.empty() || value == "false" ? word
                                                : has_value ? scl::detail::join({flag, " ", value})
                                                            : flag});
        }
        return text;
    }

    /// A message of the library's, with what it has in backquotes spelled so.
    [[nodiscard]] std::string reworded(std::string_view message) const {
        std::string text;
        for (bool is_quoted = false;; is_quoted = !is_quoted) {
            const std::string_view piece = message.substr(0, message.find('`'));
            text += is_quoted ? spelled(piece) : std::string(piece);
            if (piece.size() == message.size()) return text;
            message.remove_prefix(piece.size() + 1);
        }
    }

private:
    static scl::settings read_config(const std::string& path) {
        constexpr std::size_t most_bytes = 1U << 20U;
        std::ifstream file(path, std::ios::binary);
        std::string text(most_bytes + 1, '\0');
        if (!file || file.read(text.data(), std::ssize(text)).bad())
            refuse({"cannot read ", path, ": ", std::strerror(errno)});
        text.resize(static_cast<std::size_t>(file.gcount()));
        if (text.size() > most_bytes) refuse({path, " is too long for settings, at over 1 MiB"});
        return text;
    }

    /// An option such as --restart goes to the inner solver if that has it, and to the outer one
    /// unless only the inner has it.
    void place(const scl::detail::setting_key& key, const std::string& value,
               scl::settings& all) const {
        using namespace scl::detail;
        const bool is_for_inner = key.takers != solver_names &&
                                  is_listed(args_->text("--inner").value_or(""), key.takers);
        if (key.name == "precond") {
            all.set(preconditioner_key_, value);
        } else if (!key.is_for_solvers() && !method_settings(all).is_direct()) {
            all.set(join({preconditioner_key_, ".", key.name}), value);
        } else {
            if (is_for_inner) all.set(join({"precond.", key.name}), value);
            if (!is_for_inner || is_listed(all.get("solver").value_or(""), key.takers))
                all.set(key.name, value);
        }
    }

    /// Empty if it has none.
    [[nodiscard]] std::string flag_of(const std::string& key) const {
        if (key == preconditioner_key_) return "--precond";
        if (args_->has("--inner") && (key == "precond" || key == "precond.tol"))
            return key == "precond" ? "--inner" : "--inner-tol";
        const std::string_view name = scl::detail::last_part(key);
        const scl::detail::setting_key* const known = scl::detail::find_key(name);
        if (known == nullptr) return {};
        if (key == name &&
            scl::detail::is_listed(args_->text("--solver").value_or(""), scl::detail::direct_names))
            return flag_for(*known);
        return key == (known->is_for_solvers()
                           ? std::string(name)
                           : scl::detail::join({preconditioner_key_, ".", name}))
                   ? flag_for(*known)
                   : "";
    }

    const arguments* args_;
    std::string preconditioner_key_;
};

} // namespace tool
