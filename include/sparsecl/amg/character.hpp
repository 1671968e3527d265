// What kind of problem a matrix looks like.
#pragma once

#include "level_matrix.hpp"

#include SPARSECL_KERNELS(amg/character.cl)

namespace sparsecl::detail::multigrid {

/// See kernels/amg/character.cl. A coupling pulls if its sign is opposite to the diagonal's, as all
/// do in an M-matrix, and otherwise pushes. Each is measured as a tie.
struct character {
    /// Waits.
    explicit character(const level_matrix& level) {
        const context& ctx = level.a.pattern.owner();
        const index_space all_rows = level.rows();
        const cl_uint log_width = log_lanes_per_row(level.a.pattern);
        const std::size_t groups = groups_for(ctx, level.a.pattern.rows << log_width);
        const buffer partials = make_partials(ctx, level.a.values.type(), 12);
        launch(ctx, level.a.program(kernels::amg_character), "sum_character", groups, level.a,
               log_width, size_pair{all_rows.below(), all_rows.own()}, level.diagonal, level.roots,
               partials);
        real_totals totals = read_real_totals(partials, groups, reduction::sum);
        if (all_rows.map) all_rows.ranks()->add_up(tag_of<double>, totals.data(), totals.size());
        const auto [pulls, pushes, squared_pushes, skews, positive, negative, in_misfits,
                    of_outweighed, of_columns, of_ones, of_roots, of_squares] = totals;
        const auto share = [](double part, double all) { return all > 0 ? part / all : 0; };
        const double rows = positive + negative;
        coupling = share(pulls + pushes, rows);
        distortion = share(squared_pushes, rows);
        push = share(pushes, pulls + pushes);
        skew = share(skews, pulls + pushes);
        has_one_sign = positive == 0 || negative == 0;
        misfit_where_pushed = share(in_misfits, pushes);
        outweighed = share(of_outweighed, rows);
        misfits = {share(of_ones, rows), share(of_roots, rows), share(of_squares, rows)};
        has_scaled_rows = misfits[0] < 0.02 && share(of_columns, rows) > 2 * misfits[0] + 2e-3 &&
                          !has_rows_longer_than(level.a.pattern, 128);
    }

    /// Less convection than this is negligible even on the coarsest level.
    [[nodiscard]] bool is_hermitian() const { return has_one_sign && skew <= 1e-4; }

    /// The sum of a row's ties, in the mean. It is 1 for a Laplacian.
    double coupling;
    /// The same for the squares of those that push, which are large only in badly shaped elements.
    double distortion;
    /// These two are shares of that sum: the ties that push, and those of A - A^H.
    double push;
    double skew;
    /// On the diagonal.
    bool has_one_sign;
    /// A row's misfit for a vector v is |A v| / (|A| |v|) there. These are the means of its square
    /// for v = 1, |diag A|^-1/2 and |diag A|^-1.
    std::array<double, 3> misfits{};
    /// The part of the first from rows whose sum is opposite to the diagonal.
    double outweighed;
    /// The rows are short and add up to about zero, and the columns clearly do not.
    bool has_scaled_rows;
    /// The mean misfit for v = 1 in the rows that push.
    double misfit_where_pushed;
};

} // namespace sparsecl::detail::multigrid
