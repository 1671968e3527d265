// Loads a command's matrix and vector, in the value type that they and --type call for.
#pragma once

#include "arguments.hpp"
#include "gzip_stream.hpp"

#include <sparsecl/sparsecl.hpp>

namespace tool {

/// A Matrix Market file whose header has been read. It is opened once, so a pipe serves too.
struct open_file {
    explicit open_file(const std::string& path) : stream(path), reader(stream, path) {}

    gzip_stream stream;
    sparsecl::detail::matrix_market::reader reader;
};

template <class Value>
sparsecl::dense_matrix<Value> read_dense(const sparsecl::context& ctx, const std::string& path) {
    return {ctx, open_file(path).reader.read_dense<Value>()};
}

/// Refuses a bare word that names no file either.
inline bool names_model_problem(const std::string& name) {
    std::error_code ignored;
    if (name.find_first_of("/\\.") != std::string::npos || std::filesystem::exists(name, ignored))
        return false;
    if (name.find(':') == std::string::npos)
        refuse({"cannot open ", name,
                ": there is no such file, and a model problem has a size, as in poisson3d:100"});
    return true;
}

enum class second_operand { vector, matrix };

class inputs {
public:
    explicit inputs(const arguments& given, second_operand kind = second_operand::vector) {
        for (std::size_t i = 0; i < names_.size() && given.operand(i); ++i) {
            names_[i] = given.operand(i).value_or("");
            const bool is_matrix = i == 0 || kind == second_operand::matrix;
            if (i == 1 && is_matrix && has_one_matrix()) break;
            if (!is_matrix || !names_model_problem(names_[i]))
                files_[i] = std::make_unique<open_file>(names_[i]);
        }
        type_ = given.choice("--type", {"double", "float", "complex"});
        if (!given.text("--type") && (is_complex(files_[0]) || is_complex(files_[1])))
            type_ = "complex";
    }

    /// Whether one name was given twice. It is then read once.
    [[nodiscard]] bool has_one_matrix() const { return names_[0] == names_[1]; }
    [[nodiscard]] const std::string& type() const { return type_; }

    /// Calls `command` with a zero of the value type.
    template <class Command>
    int with_type(Command command) const {
        if (type_ == "float") return command(float{});
        if (type_ == "complex") return command(std::complex<double>{});
        return command(double{});
    }

    template <class Value>
    sparsecl::host_csr<Value> matrix(std::size_t which = 0) {
        if (!files_[which]) return sparsecl::model_problem<Value>(names_[which]);
        return files_[which]->reader.read_csr<Value, std::int32_t>();
    }

    /// Ones, unless a file was named.
    template <class Value>
    sparsecl::vector<Value> vector(const sparsecl::context& ctx, std::size_t size) {
        if (!files_[1]) {
            sparsecl::vector<Value> ones(ctx, size);
            sparsecl::fill(ones, 1);
            return ones;
        }
        const std::vector<Value> values = files_[1]->reader.read_vector<Value>();
        if (values.size() != size)
            refuse({"the vector has ", values.size(), " elements, but the matrix needs ", size});
        return {ctx, values};
    }

private:
    static bool is_complex(const std::unique_ptr<open_file>& file) {
        return file && file->reader.is_complex();
    }

    std::array<std::string, 2> names_;
    std::string type_;
    std::array<std::unique_ptr<open_file>, 2> files_;
};

} // namespace tool
