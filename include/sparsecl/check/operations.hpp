// The checks of check_device(). Each matrix is chosen to reach other kernels than the one before.
#pragma once

#include "../automatic/linear_solver.hpp"
#include "../dense/vector_operations.hpp"
#include "../direct/direct.hpp"
#include "../formats/coo_matrix.hpp"
#include "../formats/sell_matrix.hpp"
#include "../graph/bfs.hpp"
#include "../operations/multiply.hpp"
#include "../operations/spgemm.hpp"
#include "../operations/transposed.hpp"
#include "../operations/triangular_solver.hpp"
#include "../optimize/optimize.hpp"
#include "examiner.hpp"

namespace sparsecl::detail {

template <class Value>
class operation_checks {
public:
    explicit operation_checks(examiner& judge) : judge_(judge), ctx_(judge.ctx) {}

    /// Those that differ most between the value types.
    void check_kernels() {
        check_dot();
        const auto as_it_is = [](const matrix& a) { return a.clone(); };
        check_spmv("CSR", "box27", as_it_is);
        check_spmv("CSR", "rmat", as_it_is);
        check_triangle(judge_.model("poisson3d", 2));
        check_triangle(judge_.model("circuit", 64));
    }

    void check_algorithms() {
        check_spmv("COO", "rmat", [](const matrix& a) { return coo_matrix(a); });
        check_spmv("SELL", "box27", [](const matrix& a) { return sell_matrix(a); });
        for (const char* family : {"poisson3d", "mesh3d"})
            check_spmv("optimised", family, [](const matrix& a) { return optimize(a); });
        check_transpose();
        check_spgemm(judge_.model("poisson3d", 4));
        check_spgemm(judge_.model("box27", 8));
        check_spgemm(judge_.model("rmat", 256));
        check_solver("solver=cg precond=amg", judge_.model("mesh3d", 2), true);
        check_solver("solver=gmres precond=ilu0", judge_.model("box27", 8), false);
        check_direct<cholesky<Value>>("Cholesky solve", true);
        check_direct<lu<Value>>("LU solve", false);
        check_search();
    }

private:
    using matrix = csr_matrix<Value>;
    static constexpr bool is_double = std::same_as<Value, double>;
    /// For a sum, and for the x of a well-conditioned system.
    static constexpr double sum_error = is_double ? 1e-12 : 1e-4;
    static constexpr double solve_error = is_double ? 1e-5 : 3e-2;

    /// A model problem with a known x, and room for a result.
    struct problem {
        problem(const context& ctx, const std::string& model, bool is_symmetric = false)
            : host(model_problem<Value>(model, {.symmetric_values = is_symmetric})), a(ctx, host),
              x(ctx, known_vector<Value>(host.rows)), y(ctx, host.rows),
              known(expected_vector::of(known_vector<Value>(host.rows))) {}

        host_csr<Value> host;
        matrix a;
        vector<Value> x;
        vector<Value> y;
        expected_vector known;

        [[nodiscard]] vector<Value> right_side(bool only_lower = false) const {
            return {a.context(), known.times(host, only_lower).template rounded<Value>()};
        }
    };

    /// Of its CSR arrays, and of two vectors.
    static double bytes_of(const matrix& a) {
        return static_cast<double>(a.nnz() * (sizeof(Value) + 4) +
                                   a.rows() * (2 * sizeof(Value) + 4));
    }

    void run(std::string_view operation, std::string_view on, const std::function<void()>& check) {
        judge_.run(join({operation, ", ", on, is_double ? ", double" : ", float"}), check);
    }

    void check_dot() {
        run("dot", join({judge_.entries, " elements"}), [&] {
            const std::vector<Value> host = known_vector<Value>(judge_.entries);
            const vector<Value> x(ctx_, host);
            const vector<Value> y(ctx_, host);
            double exact = 0;
            for (const double element : host) exact += element * element;
            Value found{};
            judge_.measure(
                [&] { return found = dot(x, y), 2.0 * sizeof(Value) * double(x.size()); },
                [&] { return std::abs(found / exact - 1); }, 100 * sum_error);
        });
    }

    template <class Convert>
    void check_spmv(std::string_view format, std::string_view family, Convert convert) {
        const std::string model = judge_.model(family);
        run(join({"SpMV in ", format, format == "optimised" ? " form" : ""}), model, [&] {
            problem p(ctx_, model);
            const auto a = convert(p.a);
            const expected_vector y = p.known.times(p.host);
            judge_.measure([&] { return multiply(a, p.x, p.y), bytes_of(p.a); },
                           [&] { return y.error_of(p.y.to_host()); }, sum_error);
        });
    }

    void check_transpose() {
        const std::string model = judge_.model("rmat", 2);
        run("two transposes", model, [&] {
            const problem p(ctx_, model);
            std::optional<matrix> back;
            judge_.measure(
                [&] { return back = transpose(transpose(p.a.clone())), 4 * bytes_of(p.a); },
                [&] { return back->to_host() == p.host ? 0 : 1; }, 0);
        });
    }

    void check_spgemm(const std::string& model) {
        run("SpGEMM", model, [&] {
            const problem p(ctx_, model);
            const expected_vector y = p.known.times(p.host).times(p.host);
            std::optional<matrix> c;
            judge_.measure([&] { return c = multiply(p.a, p.a), 2 * bytes_of(p.a) + bytes_of(*c); },
                           [&] { return y.error_of(p.known.times(c->to_host()).values); },
                           sum_error);
        });
    }

    void check_triangle(const std::string& model) {
        run("triangular solve", model, [&] {
            problem p(ctx_, model);
            const vector<Value> b = p.right_side(true);
            const triangular_solver lower(p.a, triangle::lower);
            judge_.measure([&] { return lower.solve(b, p.y), bytes_of(p.a) / 2; },
                           [&] { return p.known.error_of(p.y.to_host()); }, 10 * sum_error);
        });
    }

    /// Only its products with A count as bytes.
    void check_solver(const char* method, const std::string& model, bool is_symmetric) {
        run(method, model, [&] {
            problem p(ctx_, model, is_symmetric);
            const vector<Value> b = p.right_side();
            const linear_solver solver(p.a, method,
                                       {.tolerance = is_double ? 1e-9 : 1e-4, .warm_start = false});
            judge_.measure([&] { return double(solver.solve(b, p.y).iterations) * bytes_of(p.a); },
                           [&] { return p.known.error_of(p.y.to_host()); }, solve_error);
        });
    }

    template <class Factors>
    void check_direct(const char* operation, bool is_symmetric) {
        const std::string model = judge_.model("box27", 16);
        run(operation, model, [&] {
            problem p(ctx_, model, is_symmetric);
            const vector<Value> b = p.right_side();
            const Factors factors(p.a);
            const auto bytes = static_cast<double>(factors.summary().factor_bytes);
            judge_.measure([&] { return factors.solve(b, p.y), is_symmetric ? 2 * bytes : bytes; },
                           [&] { return p.known.error_of(p.y.to_host()); }, 100 * sum_error);
        });
    }

    /// From a corner of a cube, a vertex's depth is the sum of its coordinates.
    void check_search() {
        const std::string model = judge_.model("poisson3d", 8);
        run("breadth-first search", model, [&] {
            const problem p(ctx_, model);
            const std::size_t side = std::stoul(model.substr(model.find(':') + 1));
            std::vector<std::int32_t> depths;
            const auto wrong_depths = [&] {
                double count = 0;
                for (std::size_t v = 0; v < depths.size(); ++v)
                    count +=
                        std::cmp_not_equal(depths[v], v % side + v / side % side + v / side / side);
                return count;
            };
            judge_.measure([&] { return depths = bfs(p.a, 0).to_host(), 4 * double(p.a.nnz()); },
                           wrong_depths, 0);
        });
    }

    examiner& judge_;
    const context& ctx_;
};

/// On a device without double precision, this is the check of its pairs of floats.
inline void check_system_from_host(examiner& judge) {
    const std::string model = judge.model("poisson3d", 8);
    judge.run(join({"solve from the host, ", model, ", double"}), [&] {
        const auto a = model_problem<double>(model);
        const auto known = expected_vector::of(known_vector<double>(a.rows));
        const std::vector<double> b = known.times(a).values;
        std::vector<double> x(a.rows);
        const linear_solver solver(judge.ctx, a, {}, {.tolerance = 1e-11, .warm_start = false});
        judge.measure([&] { return double(solver.solve(b, x).iterations * 12 * a.nnz()); },
                      [&] { return known.error_of(x); }, 1e-8);
    });
}

} // namespace sparsecl::detail
