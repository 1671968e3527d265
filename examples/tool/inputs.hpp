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

inline bool names_model_problem(const std::string& name) {
    std::error_code ignored;
    return name.find(':') != std::string::npos && name.find_first_of("/\\.") == std::string::npos &&
           !std::filesystem::exists(name, ignored);
}

class inputs {
public:
    explicit inputs(const arguments& given) : name_(given.operand(0).value_or("")) {
        if (!names_model_problem(name_)) matrix_ = std::make_unique<open_file>(name_);
        if (const auto path = given.operand(1)) vector_ = std::make_unique<open_file>(*path);
        type_ = given.choice("--type", {"double", "float", "complex"});
        if (!given.text("--type") && (is_complex(matrix_) || is_complex(vector_)))
            type_ = "complex";
    }

    [[nodiscard]] const std::string& type() const { return type_; }

    /// Calls `command` with a zero of the value type.
    template <class Command>
    int with_type(Command command) const {
        if (type_ == "float") return command(float{});
        if (type_ == "complex") return command(std::complex<double>{});
        return command(double{});
    }

    template <class Value>
    sparsecl::host_csr<Value> matrix() {
        if (!matrix_) return sparsecl::model_problem<Value>(name_);
        return matrix_->reader.read_csr<Value, std::int32_t>();
    }

    /// Ones, unless a file was named.
    template <class Value>
    sparsecl::vector<Value> vector(const sparsecl::context& ctx, std::size_t size) {
        if (!vector_) {
            sparsecl::vector<Value> ones(ctx, size);
            sparsecl::fill(ones, 1);
            return ones;
        }
        const std::vector<Value> values = vector_->reader.read_vector<Value>();
        if (values.size() != size)
            refuse({"the vector has ", values.size(), " elements, but the matrix needs ", size});
        return {ctx, values};
    }

private:
    static bool is_complex(const std::unique_ptr<open_file>& file) {
        return file && file->reader.is_complex();
    }

    std::string name_;
    std::string type_;
    std::unique_ptr<open_file> matrix_;
    std::unique_ptr<open_file> vector_;
};

} // namespace tool
