// Checks a command's outputs before the work, and writes them after it without destroying a file.
#pragma once

#include "arguments.hpp"
#include "output_stream.hpp"
#include "standard_streams.hpp"

#include <sparsecl/host/matrix_market.hpp>

#include <iostream>

namespace tool {

namespace fs = std::filesystem;

/// The real one, also after std::cout has made way for a result.
inline std::ostream& standard_output() {
    static std::ostream stream(std::cout.rdbuf());
    return stream;
}

/// Whether writing makes or replaces a file there, as against feeding a pipe or a device.
inline bool is_for_file(const fs::path& path) {
    std::error_code ignored;
    return fs::is_regular_file(path, ignored) || !fs::exists(path, ignored);
}

/// Under any two names, and also if it is yet to be made.
inline bool are_one_file(const fs::path& one, const fs::path& other) {
    std::error_code ignored;
    const auto place = [&](const fs::path& path) {
        return fs::weakly_canonical(fs::absolute(sparsecl::detail::behind_links(path)), ignored);
    };
    return is_for_file(one) && (fs::equivalent(one, other, ignored) || place(one) == place(other));
}

inline void check_output(const arguments& args, const std::string& option,
                         const std::string& path) {
    const auto require_apart = [&](const std::optional<std::string>& other, std::string_view what) {
        if (other && (are_one_file(path, *other) ||
                      (what == "-o" && is_standard_output(path) && is_standard_output(*other))))
            refuse({option, " and ", what, " are the same file, ", path, "; name another"});
    };
    require_apart(args.operand(0), "the matrix");
    require_apart(args.operand(1), "the second operand");
    for (const char* input :
         {"--config", "--null-space", "--near-null", "--coordinates", "--gradient", "--mass"})
        require_apart(args.text(input), input);
    // A solution may replace its guess.
    if (option != "-o")
        for (const char* other : {"--guess", "-o"}) require_apart(args.text(other), other);

    if (is_standard_output(path)) { // the report must not get in among the numbers
        standard_output();
        std::cout.rdbuf(std::cerr.rdbuf());
        return;
    }
    const fs::path name = sparsecl::detail::lower_case(path);
    if (is_among(name.extension().string(), {".zip", ".tar", ".tgz"}) ||
        name.stem().extension() == ".tar")
        refuse(
            {"cannot write ", path, ": archives are only read; end the name in .mtx or .mtx.gz"});
    std::error_code ignored;
    if (is_for_file(path) || fs::is_directory(path, ignored))
        (void)sparsecl::detail::replacement_file(path); // a trial, which leaves nothing behind
}

inline void check_outputs(const arguments& args) {
    for (const char* option : {"-o", "--history", "--vectors"})
        if (const auto path = args.text(option)) check_output(args, option, *path);
}

template <class Object>
void write_output(const std::string& path, const Object& object) {
    if (is_standard_output(path)) return sparsecl::write_matrix_market(standard_output(), object);
    std::optional<deferred_signals> signals;
    if (is_for_file(path)) signals.emplace();
    output_stream file(path);
    sparsecl::write_matrix_market(file, object);
    file.commit();
}

/// The result of a command that failed replaces no earlier one.
template <class Result>
void write_if_asked(const arguments& args, const Result& result, bool has_succeeded = true,
                    const std::string& option = "-o") {
    const auto path = args.text(option);
    if (!path) return;
    std::error_code ignored;
    if (has_succeeded || is_standard_output(*path) || !fs::is_regular_file(*path, ignored) ||
        fs::is_empty(*path, ignored)) {
        if constexpr (requires { result.to_host(); })
            write_output(*path, result.to_host());
        else
            write_output(*path, result);
    } else {
        std::cout << "not written: the file of " << option
                  << " has an earlier result; name a new one to get this\n";
    }
}

} // namespace tool
