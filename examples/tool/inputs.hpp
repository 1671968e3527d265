// Loads a command's matrix and vector, in the value type that they and --type call for.
#pragma once

#include "arguments.hpp"
#include "input_stream.hpp"
#include "outputs.hpp"

#include <sparsecl/sparsecl.hpp>

namespace tool {

/// A Matrix Market file whose header has been read. It is opened once, so a pipe serves too.
struct open_file {
    explicit open_file(const std::string& path, content wanted = content::matrix)
        : stream(path, wanted), reader(stream, path, readable_forms) {
        if (wanted == content::matrix) reader.require_sparse_shape<std::int32_t>();
    }

    input_stream stream;
    sparsecl::detail::matrix_market::reader reader;
};

template <class Value>
sparsecl::dense_matrix<Value> read_dense(const sparsecl::context& ctx, const std::string& path,
                                         content wanted = content::other) {
    return {ctx, open_file(path, wanted).reader.read_dense<Value>()};
}

/// Vectors of so many elements. A single one may also be written as a row.
template <class Value>
sparsecl::host_dense<Value> read_columns(open_file& file, std::size_t rows, std::string_view name) {
    sparsecl::host_dense<Value> all = file.reader.read_dense<Value>();
    if (all.rows == 1 && rows != 1) std::swap(all.rows, all.cols);
    if (all.rows != rows && all.cols == 1)
        refuse({name, " has ", all.rows, " elements, but the matrix needs ", rows});
    if (all.rows != rows || all.cols == 0)
        refuse(
            {name, " is ", all.rows, " x ", all.cols, ", but the matrix needs columns of ", rows});
    return all;
}

inline sparsecl::device_info device_in_use() {
    return sparsecl::detail::select_device(sparsecl::devices(),
                                           sparsecl::detail::environment("SPARSECL_DEVICE"));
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

class inputs {
public:
    /// Checks the outputs first. `second` is what the second operand holds. A command that
    /// `keeps_double` works in that even on a device without it.
    explicit inputs(const arguments& given, content second = content::b,
                    bool keeps_double = false) {
        check_outputs(given);
        for (std::size_t i = 0; i < names_.size() && given.operand(i); ++i) {
            names_[i] = given.operand(i).value_or("");
            const bool is_matrix = i == 0 || second == content::matrix;
            if (i == 1 && is_matrix && has_one_matrix()) break;
            if (!is_matrix || !names_model_problem(names_[i]))
                files_[i] =
                    std::make_unique<open_file>(names_[i], is_matrix ? content::matrix : second);
        }
        type_ = given.choice("--type", {"double", "float", "complex", "complex-float"});
        if (given.has("--type")) return;
        lacks_double_ = !keeps_double && !device_in_use().has_fp64;
        if (is_complex(files_[0]) || is_complex(files_[1]))
            type_ = lacks_double_ ? "complex-float" : "complex";
        else if (lacks_double_)
            type_ = "float";
    }

    /// Whether one name was given twice. It is then read once.
    [[nodiscard]] bool has_one_matrix() const { return names_[0] == names_[1]; }
    /// With the reason, if it is not the usual one.
    [[nodiscard]] std::string type() const {
        return type_ + (lacks_double_ ? ", since the device has no double precision" : "");
    }

    /// Calls `command` with a zero of the value type.
    template <class Command>
    int with_type(Command command) const {
        if (type_ == "float") return command(float{});
        if (type_ == "complex") return command(std::complex<double>{});
        if (type_ == "complex-float") return command(std::complex<float>{});
        return command(double{});
    }

    template <class Value>
    sparsecl::host_csr<Value> matrix(std::size_t which = 0,
                                     sparsecl::duplicates rule = sparsecl::duplicates::sum) {
        if (!files_[which]) return sparsecl::model_problem<Value>(names_[which]);
        return files_[which]->reader.read_csr<Value, std::int32_t>(rule);
    }

    /// Its b is empty unless the matrix's file has one, and no other was named.
    template <class Value>
    sparsecl::host_system<Value> system() {
        if (!files_[0] || files_[1]) return {matrix<Value>(), {}};
        return files_[0]->reader.read_system<Value, std::int32_t>();
    }

    /// That b, or else values().
    template <class Value>
    std::vector<Value> right_side(const sparsecl::host_system<Value>& read) {
        if (!files_[1]) std::cout << (read.b.empty() ? "b: ones\n" : "b: from the matrix's file\n");
        return read.b.empty() ? values<Value>(read.a.rows) : read.b;
    }

    /// The same, but a file that was named may have several columns.
    template <class Value>
    sparsecl::host_dense<Value> right_sides(const sparsecl::host_system<Value>& read) {
        if (files_[1]) return read_columns<Value>(*files_[1], read.a.rows, "B");
        return {read.a.rows, 1, right_side(read)};
    }

    /// Ones, unless a file was named.
    template <class Value>
    std::vector<Value> values(std::size_t size) {
        if (!files_[1]) return std::vector<Value>(size, 1);
        std::vector<Value> read = files_[1]->reader.read_vector<Value>();
        if (read.size() != size)
            refuse({"the vector has ", read.size(), " elements, but the matrix needs ", size});
        return read;
    }

    template <class Value>
    sparsecl::vector<Value> vector(const sparsecl::context& ctx, std::size_t size) {
        if (files_[1]) return {ctx, values<Value>(size)};
        sparsecl::vector<Value> ones(ctx, size);
        sparsecl::fill(ones, 1);
        return ones;
    }

private:
    static bool is_complex(const std::unique_ptr<open_file>& file) {
        return file && file->reader.is_complex();
    }

    std::array<std::string, 2> names_;
    std::string type_;
    bool lacks_double_ = false;
    std::array<std::unique_ptr<open_file>, 2> files_;
};

} // namespace tool
