// The objects that the manual's fragments use without declaring them. A fragment under the heading
// "Time steps" of solvers.md takes solvers_md_time_steps, or else solvers_md, or else any_page.
#pragma once

#include "fragments.hpp"

#include <sparsecl/check/check_device.hpp>
#include <sparsecl/interop/eigen.hpp>

#include <models/cavity.hpp>

#include <fstream>

namespace manual {

using matrix = scl::csr_matrix<double>;
using vector = scl::vector<double>;
using dense_matrix = scl::dense_matrix<double>;
using host_matrix = scl::host_csr<double>;
using host_vector = std::vector<double>;

/// One for all fragments, so that each kernel is compiled once.
inline const scl::context& shared_context() {
    static const scl::context ctx;
    return ctx;
}

struct any_page {
    scl::context ctx = shared_context();
    cl_command_queue queue = ctx.queue();
    host_matrix h = scl::model_problem<double>("poisson2d:12");
    std::size_t n = h.rows, rows = n, cols = n, nnz = h.nnz();
    host_vector host_values = host_vector(n, 1.0), new_values = h.values;
    matrix a{ctx, h};
    vector b{ctx, host_values}, x{ctx, n}, y{ctx, n};
};

/// A's entries, on the device.
struct triplets : any_page {
    std::vector<std::int32_t> row_indices = [&] {
        std::vector<std::int32_t> result;
        for (std::size_t i = 0; i < n; ++i)
            result.resize(static_cast<std::size_t>(h.row_offsets[i + 1]), static_cast<int>(i));
        return result;
    }();
    std::vector<std::int32_t> column_indices = h.columns;
    vector values{ctx, h.values};
};

struct amg_md_systems_of_equations : any_page {
    matrix a{ctx, scl::model_problem<double>("fem3dof:2")};
    dense_matrix coordinates{ctx, 8, 3, host_vector{0, 0, 0, 1, 0, 0, 0, 1, 0, 1, 1, 0,
                                                    0, 0, 1, 1, 0, 1, 0, 1, 1, 1, 1, 1}};
};

struct batches_md : any_page {
    matrix pattern{ctx, host_matrix{2, 2, {0, 2, 3}, {0, 1, 1}, {1, 1, 1}}};
    std::size_t count = 2;
    vector values{ctx, {2, 1, 3, 4, 1, 5}}, b{ctx, {1, 1, 1, 1}}, x{ctx, 4};
};

struct coupled_md : any_page {
    matrix a{ctx, scl::model_problem<double>("fem3dof:2")};
    vector b{ctx, host_vector(a.rows(), 1.0)}, x{ctx, a.rows()};
    models::cavity box{2, 1};
    matrix edges = box.matrix(ctx), gradient = box.gradient(ctx);
    dense_matrix coordinates{ctx, box.nodes};
};

struct coupled_md_saddle_points : any_page {
    matrix a{ctx, host_matrix{3, 3, {0, 2, 4, 6}, {0, 2, 1, 2, 0, 1}, {2, 1, 2, 1, 1, 1}}};
    matrix pressure_mass = scl::identity_matrix<double>(ctx, 1);
    vector b{ctx, {1, 1, 1}}, x{ctx, 3};
    std::size_t velocities = 2;
};

struct coupled_md_edge_elements : coupled_md {
    matrix a = edges.clone();
    vector b{ctx, box.force}, x{ctx, a.rows()};
};

struct dense_md_dense_matrices : any_page {
    host_vector values = host_vector(400, 1.0);
    dense_md_dense_matrices() {
        scl::write_matrix_market("c.mtx", dense_matrix(ctx, 100, 8).to_host());
    }
};

struct eigen_md : any_page {
    Eigen::SparseMatrix<double> sparse = scl::to_eigen(any_page::a), a = sparse;
    Eigen::VectorXd dense = scl::to_eigen(any_page::b), b = dense;
    double* data = host_values.data();
    Eigen::Index n = b.size();
};

struct eigenvalues_md : amg_md_systems_of_equations {
    matrix k = a.clone(), mass = scl::identity_matrix<double>(ctx, a.rows());
};

struct formats_md : any_page {
    dense_matrix dense{ctx, 2, 2, host_vector{1, 0, 2, 3}};
};

struct graphs_md : any_page {
    std::size_t source = 0;
    graphs_md() { a.set_values(host_vector(nnz, 1.0)); }
};

struct opencl_md : any_page {
    cl_mem row_offsets = buffers_of(a).row_offsets, columns = buffers_of(a).columns;
    cl_mem values = buffers_of(a).values;
    cl_mem b_memory = buffer_of(b).memory, x_memory = buffer_of(x).memory;
    scl::event earlier = scl::record_event(ctx);
    cl_event your_event = earlier.get();
};

struct opencl_md_host_arrays : any_page {
    std::size_t rows = 3, cols = 2;
    std::vector<int> offsets{1, 3, 4}, indices{1, 3, 2};
    host_vector values{1, 2, 3};
};

struct operators_md : any_page {
    vector dense{ctx, host_values}, mask{ctx, host_values}, seen{ctx, n};
    matrix b = a.clone(), pattern = a.clone();
    scl::semiring ring = scl::semirings::min_plus();
    scl::sparse_vector<double> frontier{ctx, n, {0}, {0.0}, HUGE_VAL};
};

struct preconditioners_md : any_page {
    vector r = b.clone(), z{ctx, n};
};

struct products_md : any_page {
    matrix b = a.clone(), mask = a.clone(), r = a.clone(), p = a.clone();
};

struct profiling_md : any_page {
    scl::jacobi<double> m{a};
};

struct solvers_md_time_steps : triplets {
    scl::assembly_plan<> plan{n, n, scl::vector(ctx, row_indices),
                              scl::vector(ctx, column_indices)};
    scl::optimized_matrix<double> fast = scl::optimize(a);
    scl::amg<double> m{a};
};

struct solvers_md_singular_systems : any_page {
    matrix a{ctx, host_matrix{2, 2, {0, 2, 4}, {0, 1, 0, 1}, {1, -1, -1, 1}}};
    vector b{ctx, {1, -1}}, x{ctx, 2};
    scl::jacobi<double> m{a};
    dense_matrix columns{ctx, 2, 1, host_vector{1, 1}};
};

struct sparse_md : any_page {
    std::vector<std::int32_t> row_offsets = h.row_offsets, columns = h.columns;
    host_vector values = h.values;
};

struct sparse_md_sparse_times_dense : any_page {
    dense_matrix b{ctx, n, n}, c{ctx, n, n};
};

struct sparse_md_assembly : triplets {
    vector new_values = values.clone();
};

struct sparse_md_dirichlet_conditions : any_page {
    scl::vector<std::int32_t> fixed{ctx, {0, 5}};
    vector values{ctx, {1, 2}};
};

inline int run_all(std::initializer_list<fragment> fragments) {
    constexpr int skipped = 77; // for CTest
    if (!shared_context().device().has_fp64) {
        std::cout << "Skipped: the manual needs double precision\n";
        return skipped;
    }
    const bool passed = run_each(fragments);
    shared_context().finish();
    return passed ? 0 : 1;
}

} // namespace manual
