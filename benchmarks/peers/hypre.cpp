// hypre's BoomerAMG on the GPU, in the configurations that its manual recommends there.
#include "cuda.hpp"

#include <HYPRE.h>
#include <HYPRE_parcsr_ls.h>

#include <numeric>

namespace bench {
namespace {

struct configuration {
    const char* name;
    int aggressive_levels;
    /// 18 is l1-Jacobi, and 16 Chebyshev.
    int smoother;
    int sweeps;
};

void start_hypre() {
    if (HYPRE_Initialized() != 0) return;
    cuda::check(HYPRE_Initialize());
    HYPRE_SetMemoryLocation(HYPRE_MEMORY_DEVICE);
    HYPRE_SetExecutionPolicy(HYPRE_EXEC_DEVICE);
    HYPRE_SetSpGemmUseVendor(0);
}

class boomer_solver {
public:
    boomer_solver(const problem<double>& given, const system_kind& kind, const configuration& own)
        : kind_(kind), own_(own), rows_(static_cast<int>(given.rows)),
          numbers_(counted(given.rows)) {
        std::vector<int> lengths(given.rows);
        for (std::size_t i = 0; i < given.rows; ++i)
            lengths[i] = given.row_offsets[i + 1] - given.row_offsets[i];
        const cuda::device_array on_device(lengths);
        const cuda::device_array columns(given.columns);
        const cuda::device_array values(given.values);
        matrix_ = cuda::owned(
            +[](HYPRE_IJMatrix* made, int last) {
                return HYPRE_IJMatrixCreate(MPI_Comm{}, 0, last, 0, last, made);
            },
            HYPRE_IJMatrixDestroy, rows_ - 1);
        HYPRE_IJMatrixSetObjectType(matrix_.get(), HYPRE_PARCSR);
        HYPRE_IJMatrixInitialize(matrix_.get());
        HYPRE_IJMatrixSetValues(matrix_.get(), rows_, on_device.get(), numbers_.get(),
                                columns.get(), values.get());
        cuda::check(HYPRE_IJMatrixAssemble(matrix_.get()));
        void* object = nullptr;
        HYPRE_IJMatrixGetObject(matrix_.get(), &object);
        a_ = static_cast<HYPRE_ParCSRMatrix>(object);
        b_ = make_vector(given.input);
        x_ = make_vector(std::vector<double>(given.rows));
    }

    void set_up() {
        krylov_.reset();
        amg_.reset();
        amg_ = cuda::owned(HYPRE_BoomerAMGCreate, HYPRE_BoomerAMGDestroy);
        HYPRE_Solver amg = amg_.get();
        constexpr int pmis = 8;
        constexpr int extended_plus_i = 6;
        constexpr int two_stage_extended = 5;
        HYPRE_BoomerAMGSetCoarsenType(amg, pmis);
        HYPRE_BoomerAMGSetInterpType(amg, extended_plus_i);
        HYPRE_BoomerAMGSetPMaxElmts(amg, 4);
        HYPRE_BoomerAMGSetAggNumLevels(amg, own_.aggressive_levels);
        HYPRE_BoomerAMGSetAggInterpType(amg, two_stage_extended);
        HYPRE_BoomerAMGSetAggPMaxElmts(amg, 4);
        HYPRE_BoomerAMGSetRelaxType(amg, own_.smoother);
        HYPRE_BoomerAMGSetNumSweeps(amg, own_.sweeps);
        HYPRE_BoomerAMGSetNumFunctions(amg, kind_.block_size);
        HYPRE_BoomerAMGSetKeepTranspose(amg, 1);
        HYPRE_BoomerAMGSetModuleRAP2(amg, 1);
        HYPRE_BoomerAMGSetMaxIter(amg, 1);
        HYPRE_BoomerAMGSetTol(amg, 0);

        HYPRE_Solver krylov = nullptr;
        either(HYPRE_ParCSRPCGCreate, HYPRE_ParCSRBiCGSTABCreate)(MPI_Comm{}, &krylov);
        krylov_ = {krylov, either(HYPRE_ParCSRPCGDestroy, HYPRE_ParCSRBiCGSTABDestroy)};
        if (kind_.is_definite) HYPRE_ParCSRPCGSetTwoNorm(krylov, 1);
        either(HYPRE_ParCSRPCGSetMaxIter, HYPRE_ParCSRBiCGSTABSetMaxIter)(krylov,
                                                                          kind_.max_iterations);
        either(HYPRE_ParCSRPCGSetPrecond, HYPRE_ParCSRBiCGSTABSetPrecond)(
            krylov, HYPRE_BoomerAMGSolve, HYPRE_BoomerAMGSetup, amg);
        either(HYPRE_ParCSRPCGSetup, HYPRE_ParCSRBiCGSTABSetup)(krylov, a_, b_.object, x_.object);
        cuda::wait();
    }

    int solve(double tolerance) {
        HYPRE_Solver krylov = krylov_.get();
        HYPRE_ParVectorSetConstantValues(x_.object, 0);
        either(HYPRE_ParCSRPCGSetTol, HYPRE_ParCSRBiCGSTABSetTol)(krylov, tolerance);
        either(HYPRE_ParCSRPCGSolve, HYPRE_ParCSRBiCGSTABSolve)(krylov, a_, b_.object, x_.object);
        cuda::wait();
        HYPRE_ClearAllErrors(); // the caller judges x
        int iterations = 0;
        either(HYPRE_ParCSRPCGGetNumIterations, HYPRE_ParCSRBiCGSTABGetNumIterations)(krylov,
                                                                                      &iterations);
        return iterations;
    }

    [[nodiscard]] std::vector<double> result() const {
        const cuda::device_array<double> x(static_cast<std::size_t>(rows_));
        HYPRE_IJVectorGetValues(x_.owner.get(), rows_, numbers_.get(), x.get());
        cuda::wait();
        return x.to_host();
    }

private:
    template <class Handle>
    using owner_of = std::shared_ptr<std::remove_pointer_t<Handle>>;

    struct vector {
        owner_of<HYPRE_IJVector> owner;
        HYPRE_ParVector object = nullptr;
    };

    template <class Function>
    Function* either(Function* of_cg, Function* of_bicgstab) const {
        return kind_.is_definite ? of_cg : of_bicgstab;
    }

    static std::vector<int> counted(std::size_t n) {
        std::vector<int> numbers(n);
        std::iota(numbers.begin(), numbers.end(), 0);
        return numbers;
    }

    [[nodiscard]] vector make_vector(const std::vector<double>& values) const {
        HYPRE_IJVector made = nullptr;
        cuda::check(HYPRE_IJVectorCreate(MPI_Comm{}, 0, rows_ - 1, &made));
        owner_of<HYPRE_IJVector> owner(made, HYPRE_IJVectorDestroy);
        HYPRE_IJVectorSetObjectType(made, HYPRE_PARCSR);
        HYPRE_IJVectorInitialize(made);
        const cuda::device_array on_device(values);
        HYPRE_IJVectorSetValues(made, rows_, numbers_.get(), on_device.get());
        cuda::check(HYPRE_IJVectorAssemble(made));
        void* object = nullptr;
        HYPRE_IJVectorGetObject(made, &object);
        return {owner, static_cast<HYPRE_ParVector>(object)};
    }

    system_kind kind_;
    configuration own_;
    int rows_;
    cuda::device_array<int> numbers_;
    owner_of<HYPRE_IJMatrix> matrix_;
    HYPRE_ParCSRMatrix a_ = nullptr;
    vector b_;
    vector x_;
    owner_of<HYPRE_Solver> amg_;
    owner_of<HYPRE_Solver> krylov_;
};

} // namespace

std::vector<amg_implementation> hypre_amg(const std::string& device, const system_kind& kind) {
    std::vector<amg_implementation> all;
    if (!cuda::select_device(device)) return all;
    peer_versions["hypre"] = HYPRE_RELEASE_VERSION;
    for (const configuration& own :
         {configuration{"hypre-pmis", 0, 18, 1}, configuration{"hypre-aggressive", 1, 18, 1},
          kind.is_definite ? configuration{"hypre-chebyshev", 0, 16, 1}
                           : configuration{"hypre-two-sweeps", 0, 18, 2}})
        all.push_back({own.name, [=](const problem<double>& given) {
                           start_hypre();
                           return calls_of(std::make_shared<boomer_solver>(given, kind, own));
                       }});
    return all;
}

} // namespace bench
