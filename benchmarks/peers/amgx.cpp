// NVIDIA's AmgX, with classical coarsening in the configurations that it ships for speed.
#include "cuda.hpp"

#include <amgx_c.h>

#include <sstream>
#include <utility>

namespace bench {
namespace {

struct configuration {
    const char* name;
    int aggressive_levels;
    int sweeps;
};

template <class Handle>
using owner_of = std::shared_ptr<std::remove_pointer_t<Handle>>;

owner_of<AMGX_config_handle> config_of(const std::string& text) {
    return cuda::owned(AMGX_config_create, AMGX_config_destroy, text.c_str());
}

/// Its pool of memory stays for the whole run.
AMGX_resources_handle resources() {
    static AMGX_resources_handle kept = [] {
        cuda::check(AMGX_initialize());
        AMGX_register_print_callback([](const char* /*text*/, int /*length*/) {});
        AMGX_config_handle config = nullptr;
        AMGX_resources_handle made = nullptr;
        cuda::check(AMGX_config_create(&config,
                                       "config_version=2, device_mem_pool_size=2000000000, "
                                       "device_mem_pool_max_alloc_size=1000000000"));
        cuda::check(AMGX_resources_create_simple(&made, config));
        return made;
    }();
    return kept;
}

class amgx_solver {
public:
    amgx_solver(const problem<double>& given, const system_kind& kind, const configuration& own)
        : kind_(kind), own_(own), rows_(static_cast<int>(given.rows)),
          a_(cuda::owned(AMGX_matrix_create, AMGX_matrix_destroy, resources(), mode)),
          b_(cuda::owned(AMGX_vector_create, AMGX_vector_destroy, resources(), mode)),
          x_(cuda::owned(AMGX_vector_create, AMGX_vector_destroy, resources(), mode)) {
        cuda::check(AMGX_matrix_upload_all(a_.get(), rows_, static_cast<int>(given.values.size()),
                                           1, 1, given.row_offsets.data(), given.columns.data(),
                                           given.values.data(), nullptr));
        cuda::check(AMGX_vector_upload(b_.get(), rows_, 1, given.input.data()));
    }

    void set_up() {
        std::ostringstream text;
        text << "config_version=2, solver(main)=" << (kind_.is_definite ? "PCG" : "PBICGSTAB")
             << ", main:max_iters=" << kind_.max_iterations << ", main:tolerance=" << tolerance_
             << ", main:monitor_residual=1, main:convergence=RELATIVE_INI, main:norm=L2"
             << ", main:preconditioner(amg)=AMG, amg:max_iters=1, amg:max_levels=50"
             << ", amg:selector=PMIS, amg:interpolator=D2, amg:interp_max_elements=4"
             << ", amg:max_row_sum=0.9, amg:aggressive_levels=" << own_.aggressive_levels
             << ", amg:presweeps=" << own_.sweeps << ", amg:postsweeps=" << own_.sweeps
             << ", amg:smoother(smoother)=JACOBI_L1, smoother:relaxation_factor=1"
             << ", amg:coarse_solver=NOSOLVER, amg:coarsest_sweeps=2, amg:min_coarse_rows=2";
        solver_.reset();
        config_ = config_of(text.str());
        solver_ =
            cuda::owned(AMGX_solver_create, AMGX_solver_destroy, resources(), mode, config_.get());
        if (AMGX_solver_setup(solver_.get(), a_.get()) != AMGX_RC_OK)
            throw refusal("its set-up fails");
        cuda::wait();
    }

    /// Another tolerance takes a new set-up.
    int solve(double tolerance) {
        if (std::exchange(tolerance_, tolerance) != tolerance) set_up();
        cuda::check(AMGX_vector_set_zero(x_.get(), rows_, 1));
        cuda::check(AMGX_solver_solve_with_0_initial_guess(solver_.get(), b_.get(), x_.get()));
        cuda::wait();
        int iterations = 0;
        cuda::check(AMGX_solver_get_iterations_number(solver_.get(), &iterations));
        return iterations;
    }

    [[nodiscard]] std::vector<double> result() const {
        std::vector<double> x(static_cast<std::size_t>(rows_));
        cuda::check(AMGX_vector_download(x_.get(), x.data()));
        return x;
    }

private:
    static constexpr AMGX_Mode mode = AMGX_mode_dDDI;

    system_kind kind_;
    configuration own_;
    int rows_;
    double tolerance_ = 1e-8;
    owner_of<AMGX_matrix_handle> a_;
    owner_of<AMGX_vector_handle> b_;
    owner_of<AMGX_vector_handle> x_;
    owner_of<AMGX_config_handle> config_;
    owner_of<AMGX_solver_handle> solver_;
};

} // namespace

std::vector<amg_implementation> amgx_amg(const std::string& device, const system_kind& kind) {
    std::vector<amg_implementation> all;
    if (!cuda::select_device(device)) return all;
    char* version = nullptr;
    char* date = nullptr;
    char* time = nullptr;
    AMGX_get_build_info_strings(&version, &date, &time);
    peer_versions["AmgX"] = version;
    for (const configuration& own :
         {configuration{"amgx-pmis", 0, 1}, configuration{"amgx-two-sweeps", 0, 2},
          configuration{"amgx-aggressive", 1, 2}})
        all.push_back({own.name, [=](const problem<double>& given) {
                           return calls_of(std::make_shared<amgx_solver>(given, kind, own));
                       }});
    return all;
}

} // namespace bench
