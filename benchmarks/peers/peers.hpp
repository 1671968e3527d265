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
};

/// An operation with its operands on the device and all its set-up done.
template <class Value>
struct prepared {
    std::function<void()> enqueue;
    std::function<void()> wait;
    std::function<std::vector<Value>()> result;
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
implementations<Value> cusparse_spmv(const std::string& device);
implementations<double> cusparse_cg(const std::string& device);

/// `device` is a cl_device_id.
template <class Value>
implementations<Value> viennacl_spmv(void* device);
implementations<double> viennacl_cg(void* device);

} // namespace bench
