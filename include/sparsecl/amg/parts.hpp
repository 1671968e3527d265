// What multigrid is made of: a coarsening, and factories for its smoother and its coarsest solver.
#pragma once

#include "../optimize/choice.hpp"
#include "../solvers/smoother.hpp"
#include "level_matrix.hpp"
#include "precision.hpp"

namespace sparsecl::detail::multigrid {

class coarsening;

struct coarse_level {
    csr_arrays p;
    csr_arrays r;
    csr_arrays a;
    /// Of the coarse correction.
    double weight = 1;
    /// Only a coarsening_factory sets it.
    std::shared_ptr<const coarsening> made_by{};

    /// Makes the coarse matrix that of a level. Processes that have few of its rows first hand
    /// them to a neighbour, which then has up to `most`.
    void gather_and_overlap(std::size_t most) {
        const map_ptr coarse = row_space(a.pattern).map;
        if (!coarse) return;
        const map_ptr owners = coarse->owners(most);
        p = handed_over(p, row_space(p.pattern).map->owners(), owners);
        r = handed_over(r, owners, column_space(r.pattern).map);
        a = overlapped(handed_over(a, owners, owners));
    }
};

/// What leads from a level to the next coarser one. It is chosen once, and serves for any values.
class coarsening {
public:
    virtual ~coarsening() = default;

    [[nodiscard]] virtual coarse_level coarsen(const level_matrix& level) const = 0;
};

/// Is called once for each level, the finest first. None if the level would not shrink.
using coarsening_factory = std::function<std::optional<coarse_level>(const level_matrix&)>;

/// A level that keeps over nine tenths of the rows would cost a cycle more than it gains.
inline bool is_worth_a_level(std::size_t coarse_rows, const level_matrix& level) {
    return coarse_rows != 0 && 10 * coarse_rows <= 9 * level.rows().total();
}

struct level_to_smooth {
    const level_matrix& matrix;
    bool is_finest;
    const working_precision& precision;
    /// The matrix in that precision.
    split_matrix a;

    /// The process's own of some weights that scale as the inverse of A, in that precision.
    [[nodiscard]] buffer own_weights(const buffer& all) const {
        return precision.inverse(matrix.rows().own_part(all));
    }
};

/// Is called for each set of values. `earlier` is null at first, and then what the same factory
/// made for the level last time, whose analysis it may keep.
using smoother_factory =
    std::function<std::shared_ptr<const smoother>(const level_to_smooth&, const smoother* earlier)>;

struct parts {
    coarsening_factory choose_coarsening;
    smoother_factory make_smoother;
    /// Without it, the last level is inverted if it has at most `coarsest_rows` rows, and otherwise
    /// only smoothed.
    preconditioner_factory make_coarsest{};
};

} // namespace sparsecl::detail::multigrid
