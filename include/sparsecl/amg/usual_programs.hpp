// The programs that a first solve with multigrid wants whatever the matrix, so that they can be
// compiled while the set-up waits for others.
#pragma once

#include "../operations/spgemm/shapes.hpp"
#include "../operations/transposed_pattern.hpp"
#include "../primitives/scan.hpp"
#include "../solvers/row_scales.hpp"

#include SPARSECL_KERNELS(amg/aggregate.cl)
#include SPARSECL_KERNELS(amg/block_steps.cl)
#include SPARSECL_KERNELS(amg/character.cl)
#include SPARSECL_KERNELS(amg/precision.cl)
#include SPARSECL_KERNELS(amg/prolongation.cl)
#include SPARSECL_KERNELS(amg/scales.cl)
#include SPARSECL_KERNELS(amg/tentative.cl)
#include SPARSECL_KERNELS(dense/norms.cl)
#include SPARSECL_KERNELS(operations/largest.cl)
#include SPARSECL_KERNELS(operations/select.cl)
#include SPARSECL_KERNELS(operations/strongest.cl)
#include SPARSECL_KERNELS(preconditioners/chebyshev.cl)
#include SPARSECL_KERNELS(preconditioners/fsai.cl)
#include SPARSECL_KERNELS(preconditioners/lanczos.cl)
#include SPARSECL_KERNELS(primitives/gather.cl)
#include SPARSECL_KERNELS(primitives/totals.cl)

namespace sparsecl::detail::multigrid {

/// For a GPU, in the order of their use. One that is missing or is not used only costs time.
inline std::vector<program_key> usual_programs(const pattern_handle& a, type_tag value,
                                               std::size_t block_size) {
    const type_tag low = value.in_single_precision();
    const auto on_values = [&](kernel_ref file) { return program_key{{file}, value, a.index()}; };
    const auto on_scores = [&](kernel_ref file) {
        return program_key{{file}, tag_of<float>, a.index()};
    };
    std::vector<program_key> all{on_values(kernels::amg_scales),
                                 on_values(kernels::amg_character),
                                 {{kernels::totals}, value},
                                 on_values(kernels::amg_tentative),
                                 on_scores(kernels::strongest),
                                 on_scores(kernels::select_entries),
                                 on_scores(kernels::amg_aggregate),
                                 counting_program(a.owner(), a.index()),
                                 spgemm::survey_kernels(a),
                                 on_values(kernels::gather),
                                 program_key{{kernels::amg_precision}, value}.define("WIDTH", 1),
                                 {{kernels::norms}, value},
                                 scales_program(value),
                                 vector_program(value),
                                 program_key{{kernels::chebyshev}, low}.define("WIDTH", 1)};
    if (block_size == 1) all.push_back(on_values(kernels::amg_prolongation));
    // Systems have blocks, and are smoothed by FSAI.
    if (block_size > 1)
        all.insert(all.end(), {list_program(a.index()),
                               on_values(kernels::amg_block_steps),
                               on_scores(kernels::largest_entries),
                               on_values(kernels::fsai),
                               {{kernels::lanczos}, low},
                               vector_program(low)});
    return all;
}

} // namespace sparsecl::detail::multigrid
