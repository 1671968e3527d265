// What an implementation hands to the benchmarks. Plain C++17, since ViennaCL is not valid C++20.
#pragma once

#include <cstdint>
#include <functional>
#include <string>
#include <vector>

namespace bench {

/// A CSR matrix on the host, with x for a product or b for a solve.
template <class Value>
struct problem {
    std::size_t rows;
    std::size_t cols;
    const std::vector<std::int32_t>& row_offsets;
    const std::vector<std::int32_t>& columns;
    const std::vector<Value>& values;
    const std::vector<Value>& input;

    [[nodiscard]] std::size_t begin(std::size_t row) const {
        return static_cast<std::size_t>(row_offsets[row]);
    }
};

/// The formats that a matrix leaves a chance to be fast.
struct suitable {
    /// Padding to the longest row at most doubles the entries.
    bool ell = false;
    /// Padding slices of 32 rows at most triples them.
    bool sell = false;
    /// Of the full cells that the matrix is made of.
    std::size_t side = 1;
};

/// The dense operands of SpMM. Column j of B is scale(j) x, and the result of a product is the sum
/// of weight(j) times column j of C, which is A x only if every column is right and in its place.
struct dense_shape {
    std::size_t columns;
    bool by_row;

    static double scale(std::size_t j) { return static_cast<double>(j + 1); }
    [[nodiscard]] double weight(std::size_t j) const {
        return 6 * scale(j) / static_cast<double>(columns * (columns + 1) * (2 * columns + 1));
    }
};

/// An operation with its operands on the device and all its set-up done.
template <class Value>
struct prepared {
    std::function<void()> enqueue;
    std::function<void()> wait;
    std::function<std::vector<Value>()> result;
    /// Of the matrix, that a product reads. 0 if they are not known.
    std::size_t own_bytes = 0;
};

template <class Value>
struct implementation {
    std::string name;
    std::function<prepared<Value>(const problem<Value>&)> prepare;
};

template <class Value>
using implementations = std::vector<implementation<Value>>;

/// One call of a `cg` implementation is a whole solve from x = 0 with this many iterations.
inline constexpr int cg_iterations = 200;

/// Empty unless CUDA sees a device of this name.
template <class Value>
implementations<Value> cusparse_spmv(const std::string& device, const suitable& formats);
implementations<double> cusparse_spmm(const std::string& device, dense_shape shape);
implementations<double> cusparse_cg(const std::string& device);

/// `device` is a cl_device_id.
template <class Value>
implementations<Value> viennacl_spmv(void* device);
/// The formats other than CSR.
implementations<double> viennacl_formats(void* device, const suitable& formats);
implementations<double> viennacl_cg(void* device);

} // namespace bench
