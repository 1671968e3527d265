// Runs the tool and the examples as a user would.
#pragma once

#include "eigen.hpp"
#include "files.hpp"

#include <sys/wait.h>

namespace test {

struct outcome {
    int status;
    std::string out;
    std::string err;
};

/// A folder with a.mtx, which holds [[4, 1], [1, 3]], to run commands in.
class workplace : public temporary_folder {
public:
    workplace() { scl::write_matrix_market(*this / "a.mtx", sparse<double>({{4, 1}, {1, 3}})); }

    /// The programs come from the examples folder beside the tests' own.
    [[nodiscard]] outcome run(const std::string& command) const {
        const auto programs = fs::canonical("/proc/self/exe").parent_path() / "../examples";
        const scoped_variable where("TEST_FOLDER", path());
        const scoped_variable what("TEST_PROGRAMS", programs);
        const std::string line =
            R"(cd "$TEST_FOLDER" && PATH="$TEST_PROGRAMS:$PATH" && ()" + command + ") >out 2>err";
        const int status = std::system(line.c_str());
        return {WEXITSTATUS(status), read_text(*this / "out"), read_text(*this / "err")};
    }

    template <class Value = double>
    [[nodiscard]] std::vector<Value> result() const {
        return scl::read_matrix_market_vector<Value>(*this / "x.mtx");
    }
};

/// The number that follows `before` in a program's output.
inline double number_after(const std::string& text, const std::string& before) {
    INFO(text);
    REQUIRE(contains(text, before));
    return std::stod(text.substr(text.find(before) + before.size()));
}

} // namespace test
