// What multigrid is made of: a coarsening, and factories for its smoother and its coarsest solver.
#pragma once

#include "../solvers/smoother.hpp"
#include "level_matrix.hpp"

namespace sparsecl::detail::multigrid {

struct coarse_level {
    csr_arrays p;
    csr_arrays r;
    csr_arrays a;
    /// Of the coarse correction.
    double weight = 1;
};

/// What leads from a level to the next coarser one. It is chosen once, and serves for any values.
class coarsening {
public:
    virtual ~coarsening() = default;

    [[nodiscard]] virtual coarse_level coarsen(const level_matrix& level) const = 0;
};

/// Is called once for each level, the finest first. Null if the level would not shrink.
using coarsening_factory = std::function<std::shared_ptr<const coarsening>(const level_matrix&)>;

/// A level's matrix in its fastest layout.
using level_layout = std::shared_ptr<const sparse_storage>;

/// These two are called for each set of values. `earlier` is null at first, and then what the same
/// factory made for the level last time, whose analysis it may keep.
using smoother_factory = std::function<std::shared_ptr<const smoother>(
    const level_matrix&, const level_layout&, const smoother* earlier)>;
using coarsest_factory =
    std::function<operator_ptr(const level_matrix&, const linear_operator* earlier)>;

struct parts {
    coarsening_factory choose_coarsening;
    smoother_factory make_smoother;
    coarsest_factory make_coarsest;
    /// If not, a last level with more than `coarsest_rows` rows is only smoothed.
    bool coarsest_takes_any_size = false;
};

} // namespace sparsecl::detail::multigrid
