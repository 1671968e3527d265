// What an implementation hands to the benchmarks. Plain C++17, since ViennaCL is not valid C++20.
#pragma once

#include "parallel.hpp"

#include <atomic>
#include <cmath>
#include <cstdint>
#include <functional>
#include <limits>
#include <map>
#include <memory>
#include <stdexcept>
#include <string>
#include <utility>
#include <vector>

namespace bench {

/// A peer lacks the memory or the support for a problem. That is a result, not a failure of the
/// run.
struct refusal : std::runtime_error {
    using std::runtime_error::runtime_error;
};

/// Of the peers that take part, by name.
inline std::map<std::string, std::string> peer_versions;

inline void note_version(const std::string& peer, std::initializer_list<int> parts) {
    std::string text;
    for (const int part : parts) text.append(text.empty() ? "" : ".").append(std::to_string(part));
    peer_versions[peer] = text;
}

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
    [[nodiscard]] std::size_t length(std::size_t row) const { return begin(row + 1) - begin(row); }
    [[nodiscard]] std::size_t column(std::size_t entry) const {
        return static_cast<std::size_t>(columns[entry]);
    }
    /// Zero where nothing is stored.
    [[nodiscard]] Value element(std::size_t i, std::size_t j) const {
        const auto end = columns.begin() + row_offsets[i + 1];
        const auto found =
            std::lower_bound(columns.begin() + row_offsets[i], end, static_cast<std::int32_t>(j));
        if (found == end || static_cast<std::size_t>(*found) != j) return 0;
        return values[static_cast<std::size_t>(found - columns.begin())];
    }
    [[nodiscard]] std::vector<Value> inverse_diagonal() const {
        std::vector<Value> inverse(rows);
        for_each_row(rows, [&](std::size_t i) { inverse[i] = 1 / element(i, i); });
        return inverse;
    }
    /// But for the rounding of its assembly.
    [[nodiscard]] bool is_symmetric() const {
        std::atomic<bool> holds = rows == cols;
        for_each_row(rows, [&](std::size_t i) {
            Value apart = 0;
            Value size = 0;
            for (std::size_t k = begin(i); holds && k < begin(i + 1); ++k) {
                apart += std::abs(values[k] - element(column(k), i));
                size += std::abs(values[k]);
            }
            if (apart > 4 * std::numeric_limits<Value>::epsilon() * size) holds = false;
        });
        return holds;
    }
    /// A x.
    [[nodiscard]] std::vector<Value> product() const {
        std::vector<Value> y(rows);
        for_each_row(rows, [&](std::size_t i) {
            for (std::size_t k = begin(i); k < begin(i + 1); ++k)
                y[i] += values[k] * input[column(k)];
        });
        return y;
    }
};

template <class Value>
struct csr_arrays {
    std::vector<std::int32_t> row_offsets{0};
    std::vector<std::int32_t> columns{};
    std::vector<Value> values{};

    /// For a square matrix.
    [[nodiscard]] problem<Value> with(const std::vector<Value>& input) const {
        return {input.size(), input.size(), row_offsets, columns, values, input};
    }
};

/// A problem's lower or upper triangle with the diagonal, in arrays of its own.
template <class Value>
class triangle_of {
public:
    triangle_of(const problem<Value>& a, bool is_upper) : input_(a.input) {
        for (std::size_t i = 0; i < a.rows; ++i) {
            for (std::size_t k = a.begin(i); k < a.begin(i + 1); ++k) {
                if (is_upper ? a.column(k) < i : a.column(k) > i) continue;
                part_.columns.push_back(a.columns[k]);
                part_.values.push_back(a.values[k]);
            }
            part_.row_offsets.push_back(static_cast<std::int32_t>(part_.values.size()));
        }
    }

    [[nodiscard]] problem<Value> given() const { return part_.with(input_); }

private:
    csr_arrays<Value> part_;
    std::vector<Value> input_;
};

/// Of a sparse product C = A B, which is checked by C times B's input. They may be one object.
template <class Value>
struct factors {
    const problem<Value>& a;
    const problem<Value>& b;
};

/// The formats that a matrix leaves a chance to be fast.
struct suitable {
    /// Padding to the longest row at most doubles the entries.
    bool ell = false;
    /// Padding slices of 32 rows at most triples them.
    bool sell = false;
    /// Of the full cells that the matrix is made of.
    std::size_t side = 1;
    /// It is square, and slices of 32 rows pad it by over 2%, which sorting its rows may save.
    bool sorted_sell = false;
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

/// See pattern_check.hpp.
using row_checksums = std::vector<std::uint64_t>;

/// An operation with its operands on the device and all its set-up done.
template <class Value>
struct prepared {
    std::function<void()> enqueue;
    std::function<void()> wait;
    std::function<std::vector<Value>()> result;
    /// The matrix's that an SpMV reads, or a sparse product's workspace or plan. 0 if not known.
    std::size_t own_bytes = 0;
    /// Of a sparse result.
    std::function<row_checksums()> pattern{};
};

template <class Value>
struct implementation {
    std::string name;
    std::function<prepared<Value>(const problem<Value>&)> prepare;
};

template <class Value>
using implementations = std::vector<implementation<Value>>;

template <class Value>
struct product_implementation {
    std::string name;
    std::function<prepared<Value>(const factors<Value>&)> prepare;
};

enum class krylov { cg, cg_jacobi, cg_ic0, bicgstab, gmres };
constexpr int gmres_restart = 30;

template <class Value>
struct prepared_solve {
    /// So many iterations from x = 0. Waits.
    std::function<void(int)> run;
    std::function<std::vector<Value>()> result;
};

template <class Value>
struct krylov_implementation {
    std::string name;
    std::function<prepared_solve<Value>(const problem<Value>&, krylov)> prepare;
};

/// A Krylov method with multigrid. The calls wait.
struct prepared_amg {
    std::function<void()> set_up;
    /// Takes its own tolerance, and returns the iterations.
    std::function<int(double)> solve;
    std::function<std::vector<double>()> result;
};

template <class Solver>
prepared_amg calls_of(const std::shared_ptr<Solver>& solver) {
    return {[=] { solver->set_up(); }, [=](double tolerance) { return solver->solve(tolerance); },
            [=] { return solver->result(); }};
}

struct amg_implementation {
    std::string name;
    std::function<prepared_amg(const problem<double>&)> prepare;
};

/// A direct solver with its matrix and b in place. The calls wait.
class direct_peer {
public:
    virtual ~direct_peer() = default;
    /// Forgets any earlier analysis, which is not to be timed.
    virtual void forget() = 0;
    /// Analyses and factorises.
    virtual void start() = 0;
    virtual void factorise_again() = 0;
    virtual void solve() = 0;
    [[nodiscard]] virtual std::vector<double> result() const = 0;
    /// Of its factors.
    [[nodiscard]] virtual double entries() const = 0;
};

struct direct_implementation {
    std::string name;
    std::function<std::shared_ptr<direct_peer>(const problem<double>&)> prepare;
};

/// What a peer is told of a system of the mesh set.
struct system_kind {
    int block_size;
    /// It then takes CG, and otherwise BiCGStab.
    bool is_definite;
    int max_iterations;
};

/// Empty unless CUDA sees a device of this name.
template <class Value>
implementations<Value> cusparse_spmv(const std::string& device, const suitable& formats);
template <class Value>
implementations<Value> cusparse_spmm(const std::string& device, dense_shape shape,
                                     const suitable& formats);
/// These share their copies of one matrix.
template <class Value>
std::vector<krylov_implementation<Value>> cusparse_krylov(const std::string& device,
                                                          const suitable& formats);
/// The problem holds nothing but the triangle.
template <class Value>
implementations<Value> cusparse_trsv(const std::string& device, bool is_upper, bool times_analysis);
/// The result is the values of L and U.
implementations<double> cusparse_ilu0(const std::string& device);
template <class Value>
std::vector<product_implementation<Value>> cusparse_spgemm(const std::string& device);
std::vector<product_implementation<double>> cusparse_spgemm_reuse(const std::string& device);
/// The result is the transpose times the input.
implementations<double> cusparse_transpose(const std::string& device);

std::vector<amg_implementation> hypre_amg(const std::string& device, const system_kind& kind);
std::vector<amg_implementation> amgx_amg(const std::string& device, const system_kind& kind);

/// Cholesky for a definite matrix, and otherwise LU.
std::vector<direct_implementation> cudss_direct(const std::string& device, bool is_definite);
direct_implementation suitesparse_direct(bool is_definite);

/// `device` is a cl_device_id.
template <class Value>
implementations<Value> viennacl_spmv(void* device);
/// The formats other than CSR.
implementations<double> viennacl_formats(void* device, const suitable& formats);
std::vector<krylov_implementation<double>> viennacl_krylov(void* device);
std::vector<amg_implementation> viennacl_amg(void* device);
/// With a lower triangle.
implementations<double> viennacl_trsv(void* device);
std::vector<product_implementation<double>> viennacl_spgemm(void* device);

} // namespace bench
