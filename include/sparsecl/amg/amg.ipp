// The bodies of amg.hpp.
#pragma once

#include "amg.hpp"

#include "../direct/direct.hpp"
#include "../opencl/context_state.hpp"
#include "choices.hpp"
#include "hierarchy.hpp"
#include "usual_programs.hpp"

namespace sparsecl::detail {

SPARSECL_BODY std::shared_ptr<const void> compile_ahead_for_amg(const sparse_storage& a,
                                                                std::size_t block_size) {
    context_state& state = state_of(a.pattern.owner());
    // A CPU's drivers compile one program at a time, and Oclgrind is no GPU, whatever it says.
    const bool is_gpu = state.device.is_gpu && state.device.platform != "Oclgrind";
    if (!is_gpu || state.programs.builds_from_source() == 0 ||
        a.pattern.rows <= amg_options{}.coarsest_rows)
        return nullptr;
    return new_shared<std::future<void>>(state.programs.build_ahead(
        multigrid::usual_programs(a.pattern, a.values.type(), block_size)));
}

SPARSECL_BODY operator_ptr make_amg(const sparse_storage& a, const amg_options& options,
                                    const dense_block* near_null,
                                    const preconditioner_factory& smoother,
                                    const preconditioner_factory& given_coarsest) {
    using namespace multigrid;
    const std::size_t rows = row_space(a.pattern).total();
    require_square(rows, column_space(a.pattern).total(), "a preconditioner");
    check_options(options, rows, near_null != nullptr);
    const profile_scope scope(a.pattern.owner(), "preconditioner set-up");
    const auto compiling = compile_ahead_for_amg(a, options.block_size);

    std::optional<candidates> vectors;
    if (near_null != nullptr) vectors = candidates::of(*near_null, a.csr());
    level_matrix finest(finest_of(a.arrays(), options));
    character found(finest);
    std::optional<rescaling> scaling;
    if (options.block_size == 1 && near_null == nullptr) scaling = rescaling_for(finest, found);
    if (scaling) {
        finest = level_matrix(scaling->of(finest.a));
        // Where coefficients jump, the rescaling gets the rows' scales right only between
        // neighbours.
        const bool had_scaled_rows = std::exchange(found, character(finest)).has_scaled_rows;
        found.has_scaled_rows = found.has_scaled_rows || had_scaled_rows;
    }

    const choices chosen(found, options, near_null != nullptr ? near_null->cols : 0);
    amg_options own = chosen.options;
    preconditioner_factory coarsest = given_coarsest;
    if (!coarsest && options.coarsest_rows > most_inverted_rows)
        coarsest = [](const sparse_storage& last) {
            return make_factors(last, {.options = {.accepts_singular = true}});
        };
    // Nothing is known of how other smoothers and solvers bear rounding.
    const bool has_other_parts = smoother || coarsest || own.smoother == amg_smoother::ilu0 ||
                                 own.smoother == amg_smoother::gauss_seidel;
    if (has_other_parts && own.precision == amg_precision::automatic)
        own.precision = amg_precision::full;
    if (smoother) {
        own.smoother = amg_smoother::automatic;
        own.sweeps = options.sweeps != 0 ? options.sweeps : smoother_rule{}.sweeps;
    }
    const auto made = new_shared<hierarchy>(
        a, own,
        parts{chosen.coarsening(finest.a, vectors),
              smoother ? sweeps_of(smoother, own.sweeps) : chosen.smoothers(), coarsest},
        scaling);
    made->build(finest);
    return made;
}

SPARSECL_BODY amg_summary summary_of(const linear_operator& m) {
    return static_cast<const multigrid::hierarchy&>(m).summary();
}

SPARSECL_BODY bool has_definite_levels(const linear_operator& m) {
    return static_cast<const multigrid::hierarchy&>(m).has_definite_levels();
}

SPARSECL_BODY bool suits_multigrid(const sparse_storage& a) {
    // Finite elements of any order stay well below this, and a matrix whose diagonal is too small
    // to smooth with is far above.
    constexpr double most_coupling = 6;
    try {
        const multigrid::character found{multigrid::level_matrix(a.arrays())};
        // If the pulls outweigh the pushes and the diagonal, smooth vectors have negative energy,
        // unless that is only the look of rows or columns with units of their own.
        const bool may_be_positive = found.coupling * (1 - 2 * found.push) < 1.05 ||
                                     std::min(found.misfits[0], found.misfits[2]) < 0.01;
        return found.has_one_sign && found.coupling <= most_coupling && found.push < 0.5 &&
               may_be_positive;
    } catch (const pivot_error&) {
        return false;
    }
}

} // namespace sparsecl::detail
