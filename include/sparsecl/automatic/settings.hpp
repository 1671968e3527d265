// A method and its options as text: words of the form key=value.
#pragma once

#include <initializer_list>
#include <map>
#include <optional>
#include <string>
#include <string_view>
#include <utility>

namespace sparsecl {

/// The options of a nested part have that part's key and a dot before their own, as in
/// "solver=gmres restart=20 precond=amg precond.sweeps=1". Case does not matter, and an underscore
/// stands for a hyphen. The keys are checked by whatever takes the settings.
class settings {
public:
    using entry = std::pair<std::string, std::string>;

    settings() = default;

    // NOLINTBEGIN(google-explicit-constructor)
    /// Words are separated by blanks, commas or lines, and # starts a comment. A key alone is true.
    settings(std::string_view text) { parse(text); }
    settings(const char* text) { parse(text != nullptr ? text : ""); }
    settings(const std::string& text) { parse(text); }

    settings(std::initializer_list<entry> entries);
    settings(const std::map<std::string, std::string>& entries);
    // NOLINTEND(google-explicit-constructor)

    /// None if the key is not given.
    [[nodiscard]] std::optional<std::string> get(std::string_view key) const;

    /// Replaces any value that the key has.
    settings& set(std::string_view key, std::string_view value);

    [[nodiscard]] const std::map<std::string, std::string>& entries() const { return entries_; }

    bool operator==(const settings&) const = default;

private:
    /// Also takes the name that an option has in its struct.
    static std::string usual_key(std::string_view given);

    /// Names have hyphens too, where the library's own have underscores.
    static std::string usual_value(std::string_view given);

    void add(std::string_view key, std::string_view value);

    void parse(std::string_view text);

    std::map<std::string, std::string> entries_;
};

/// On one line, which reads back as the same settings. Each part's options follow its name.
std::string to_string(const settings& given);

} // namespace sparsecl

#ifndef SPARSECL_COMPILED
#include "settings.ipp"
#endif
