// hypre's BoomerAMG across ranks, on their CPUs.
#pragma once

#include <sparsecl/distributed/partition.hpp>

#include <HYPRE.h>
#include <HYPRE_parcsr_ls.h>

#include <numeric>

namespace bench {

struct hypre_solution {
    int iterations = 0;
    std::vector<double> own_x;
};

/// CG or BiCGStab from zero. With `as_on_gpus` it has PMIS and l1-Jacobi, as its manual recommends
/// there, and otherwise its defaults: HMIS, and hybrid l1 Gauss-Seidel.
inline hypre_solution solve_with_hypre(const sparsecl::distributed::partition& rows,
                                       const sparsecl::host_csr<double, std::int64_t>& own,
                                       const double* b, const system_kind& kind, bool as_on_gpus) {
    const auto first = static_cast<int>(rows.first());
    const auto count = static_cast<int>(rows.count());
    std::vector<int> numbers(rows.count());
    std::iota(numbers.begin(), numbers.end(), first);
    std::vector<int> lengths;
    for (std::size_t i = 0; i < own.rows; ++i)
        lengths.push_back(static_cast<int>(own.row_offsets[i + 1] - own.row_offsets[i]));
    const std::vector<int> columns(own.columns.begin(), own.columns.end());

    HYPRE_Init();
    HYPRE_IJMatrix matrix = nullptr;
    HYPRE_IJMatrixCreate(MPI_COMM_WORLD, first, first + count - 1, first, first + count - 1,
                         &matrix);
    HYPRE_IJMatrixSetObjectType(matrix, HYPRE_PARCSR);
    HYPRE_IJMatrixInitialize(matrix);
    HYPRE_IJMatrixSetValues(matrix, count, lengths.data(), numbers.data(), columns.data(),
                            own.values.data());
    HYPRE_IJMatrixAssemble(matrix);
    void* object = nullptr;
    HYPRE_IJMatrixGetObject(matrix, &object);
    auto* const a = static_cast<HYPRE_ParCSRMatrix>(object);

    hypre_solution found{0, std::vector<double>(rows.count())};
    const auto fill = [&](HYPRE_IJVector& vector, const double* values) {
        HYPRE_IJVectorCreate(MPI_COMM_WORLD, first, first + count - 1, &vector);
        HYPRE_IJVectorSetObjectType(vector, HYPRE_PARCSR);
        HYPRE_IJVectorInitialize(vector);
        HYPRE_IJVectorSetValues(vector, count, numbers.data(), values);
        HYPRE_IJVectorAssemble(vector);
        HYPRE_IJVectorGetObject(vector, &object);
        return static_cast<HYPRE_ParVector>(object);
    };
    std::array<HYPRE_IJVector, 2> vectors{};
    auto* const right_side = fill(vectors[0], b);
    auto* const x = fill(vectors[1], found.own_x.data());

    HYPRE_Solver amg = nullptr;
    HYPRE_BoomerAMGCreate(&amg);
    if (as_on_gpus) {
        constexpr int pmis = 8;
        constexpr int l1_jacobi = 18;
        HYPRE_BoomerAMGSetCoarsenType(amg, pmis);
        HYPRE_BoomerAMGSetRelaxType(amg, l1_jacobi);
    }
    HYPRE_BoomerAMGSetNumFunctions(amg, kind.block_size);
    HYPRE_BoomerAMGSetMaxIter(amg, 1);
    HYPRE_BoomerAMGSetTol(amg, 0);

    const auto either = [&](auto* of_cg, auto* of_bicgstab) {
        return kind.is_definite ? of_cg : of_bicgstab;
    };
    HYPRE_Solver krylov = nullptr;
    either(HYPRE_ParCSRPCGCreate, HYPRE_ParCSRBiCGSTABCreate)(MPI_COMM_WORLD, &krylov);
    if (kind.is_definite) HYPRE_ParCSRPCGSetTwoNorm(krylov, 1);
    either(HYPRE_ParCSRPCGSetMaxIter, HYPRE_ParCSRBiCGSTABSetMaxIter)(krylov, 500);
    either(HYPRE_ParCSRPCGSetTol, HYPRE_ParCSRBiCGSTABSetTol)(krylov, 1e-8);
    either(HYPRE_ParCSRPCGSetPrecond, HYPRE_ParCSRBiCGSTABSetPrecond)(krylov, HYPRE_BoomerAMGSolve,
                                                                      HYPRE_BoomerAMGSetup, amg);
    either(HYPRE_ParCSRPCGSetup, HYPRE_ParCSRBiCGSTABSetup)(krylov, a, right_side, x);
    either(HYPRE_ParCSRPCGSolve, HYPRE_ParCSRBiCGSTABSolve)(krylov, a, right_side, x);
    HYPRE_ClearAllErrors(); // the caller judges x
    either(HYPRE_ParCSRPCGGetNumIterations,
           HYPRE_ParCSRBiCGSTABGetNumIterations)(krylov, &found.iterations);
    HYPRE_IJVectorGetValues(vectors[1], count, numbers.data(), found.own_x.data());

    either(HYPRE_ParCSRPCGDestroy, HYPRE_ParCSRBiCGSTABDestroy)(krylov);
    HYPRE_BoomerAMGDestroy(amg);
    for (HYPRE_IJVector vector : vectors) HYPRE_IJVectorDestroy(vector);
    HYPRE_IJMatrixDestroy(matrix);
    HYPRE_Finalize();
    return found;
}

} // namespace bench
