// The matrices of a run, and the method by which everything is timed.
#pragma once

#include "peers/peers.hpp"

#include <sparsecl/sparsecl.hpp>

#include <benchmark/benchmark.h>

#include <any>

namespace bench {

namespace scl = sparsecl;

struct named_matrix {
    std::string name;
    /// "large", "blocks", "product", "memory", "solve", "krylov", "krylov-ic0", "numbering",
    /// "graph", "mesh", "real", or "other" for one that was named on the command line. Some may end
    /// in "-varied".
    std::string set;
    std::shared_ptr<const scl::host_csr<double>> matrix;

    /// Then only the main operations are timed, in double and beside cuSPARSE.
    [[nodiscard]] bool is_brief() const { return set.ends_with("-varied") || set == "mesh"; }

    template <class Value>
    [[nodiscard]] std::shared_ptr<const scl::host_csr<Value>> in() const {
        if constexpr (std::same_as<Value, double>)
            return matrix;
        else
            return std::make_shared<const scl::host_csr<Value>>(scl::host_csr<Value>{
                matrix->rows, matrix->cols, matrix->row_offsets, matrix->columns,
                std::vector<Value>(matrix->values.begin(), matrix->values.end())});
    }
};

/// Each word is a set, a model problem or a folder. After --matrices=REGEX, only the matrices with
/// a match in their names are made.
std::vector<named_matrix> load(const std::vector<std::string>& words);

template <class Value>
problem<Value> problem_of(const scl::host_csr<Value>& a, const std::vector<Value>& input) {
    return {a.rows, a.cols, a.row_offsets, a.columns, a.values, input};
}

template <class Value>
auto upload(const scl::context& ctx, const problem<Value>& given) {
    return std::make_shared<const scl::csr_matrix<Value>>(
        ctx, given.rows, given.cols, given.row_offsets, given.columns, given.values);
}

/// The values to start from, so that a refresh that does nothing fails its check.
template <class Value>
scl::csr_matrix<Value> doubled(const scl::csr_matrix<Value>& a) {
    scl::csr_matrix<Value> twice = a.clone();
    scl::scale_rows(scl::vector(a.context(), std::vector<Value>(a.rows(), 2)), twice);
    return twice;
}

/// What follows an operation's name.
template <class Value>
inline constexpr const char* type_suffix = std::same_as<Value, float> ? "-float" : "";

/// The error allowed in a sum, relative to the magnitudes of its terms.
template <class Value>
inline constexpr double allowed_error = std::same_as<Value, float> ? 1e-4 : 1e-12;

/// One call of an operation, with what the report shows beside its time.
struct timed_call {
    std::function<void()> enqueue;
    std::function<void()> wait = [] {};
    benchmark::UserCounters counters{};
    /// The time is reported for one of this many, such as the iterations of a solve.
    int parts = 1;
    /// If set, it runs before each call, and is not timed.
    std::function<void()> reset{};
};

/// Registers OPERATION/MATRIX/IMPLEMENTATION. `prepare` does the set-up and checks the result; it
/// runs once, and only if the benchmark is selected.
void add_benchmark(const std::string& name, const std::string& label,
                   std::function<timed_call()> prepare);

/// Takes the call that is to be timed.
using stopwatch = std::function<void(const std::function<void()>&)>;

/// The same for a call that is timed only once. `run` returns the counters.
void add_single_run(const std::string& name, const std::string& label,
                    std::function<benchmark::UserCounters(const stopwatch&)> run);

/// Takes Google Benchmark's options from the arguments, and opens the device.
scl::context start_run(int& argc, char** argv);

/// Runs what was registered, and returns the exit status.
int finish_run();

/// What a matrix's benchmarks share. Released before the driver's statics are.
inline std::any latest_operands;

/// The latest ones are kept.
template <class Operands>
std::shared_ptr<const Operands> operands_for(const scl::context& ctx, const named_matrix& a) {
    using kept = std::pair<std::shared_ptr<const void>, std::shared_ptr<const Operands>>;
    const kept* latest = std::any_cast<kept>(&latest_operands);
    if (latest != nullptr && latest->first == a.matrix) return latest->second;
    latest_operands.reset();
    ctx.release_scratch();
    return latest_operands.emplace<kept>(a.matrix, std::make_shared<const Operands>(ctx, a)).second;
}

/// The same for operands that have a name, and are made when they are first needed.
template <class Operands, class Make>
Operands& operands_named(const std::string& name, const Make& make) {
    using kept = std::pair<std::string, std::shared_ptr<Operands>>;
    const kept* latest = std::any_cast<kept>(&latest_operands);
    if (latest != nullptr && latest->first == name) return *latest->second;
    latest_operands.reset();
    return *latest_operands.emplace<kept>(name, make()).second;
}

suitable formats_for(const scl::host_csr<double>& a);

void add_spmv(const scl::context& ctx, const named_matrix& a);
void add_spmm(const scl::context& ctx, const named_matrix& a);
void add_spgemm(const scl::context& ctx, const named_matrix& a);
void add_trsv(const scl::context& ctx, const std::vector<named_matrix>& matrices);
void add_krylov(const scl::context& ctx, const named_matrix& a);
void add_jacobi(const scl::context& ctx, const named_matrix& a);
void add_amg(const scl::context& ctx);
void add_graph(const scl::context& ctx, const named_matrix& a);
void add_semiring(const scl::context& ctx, const named_matrix& a);
void add_operators(const scl::context& ctx);
void add_vector_operations(const scl::context& ctx);
void add_reader();

/// Seeded, between 0.5 and 1.5.
template <class Value>
std::vector<Value> random_vector(std::size_t size) {
    scl::detail::models::random_stream random(7);
    std::vector<Value> x(size);
    for (Value& element : x) element = static_cast<Value>(0.5 + random.uniform());
    return x;
}

inline void require(bool holds, const std::string& what) {
    if (!holds) throw std::runtime_error(what);
}

template <class Value>
double relative_distance(const std::vector<Value>& x, const std::vector<Value>& from) {
    double apart = 0;
    double size = 0;
    for (std::size_t i = 0; i < x.size(); ++i) {
        apart += (x[i] - from[i]) * (x[i] - from[i]);
        size += from[i] * from[i];
    }
    return std::sqrt(apart / size);
}

template <class Element>
void append(std::vector<Element>& all, const std::vector<Element>& more) {
    all.insert(all.end(), more.begin(), more.end());
}

/// Calls visit(implementation, type) for each format that SpGEMM and triangular solves are timed
/// in.
template <class Visit>
void for_each_core_format(Visit visit) {
    visit("sparsecl-csr", std::type_identity<scl::csr_matrix<double>>());
    visit("sparsecl-coo", std::type_identity<scl::coo_matrix<double>>());
    visit("sparsecl-ell", std::type_identity<scl::ell_matrix<double>>());
    visit("sparsecl-hyb", std::type_identity<scl::hyb_matrix<double>>());
    visit("sparsecl-mcsr", std::type_identity<scl::mcsr_matrix<double>>());
}

} // namespace bench
