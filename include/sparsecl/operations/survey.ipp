// The bodies of survey.hpp.
#pragma once

#include "survey.hpp"

#include "index_space.hpp"
#include "row_statistics.hpp"

#include SPARSECL_KERNELS(operations/survey.cl)

namespace sparsecl {

SPARSECL_BODY bool matrix_survey::may_be_definite() const {
    return is_hermitian && !has_zero_on_diagonal &&
           !(has_positive_diagonal && has_negative_diagonal);
}

SPARSECL_BODY std::string_view matrix_survey::symmetry() const {
    if (rows != cols) return "rectangular";
    if (is_symmetric) return is_hermitian ? "symmetric" : "complex symmetric";
    if (is_hermitian) return "hermitian";
    if (is_skew_symmetric) return "skew-symmetric";
    return has_symmetric_pattern ? "unsymmetric, with a symmetric pattern" : "unsymmetric";
}

SPARSECL_BODY std::string to_string(const matrix_survey& a) {
    if (a.rows != a.cols) return "rectangular";
    const std::string_view triangle = a.has_lower ? "lower triangular" : "upper triangular";
    return detail::join({a.has_lower != a.has_upper ? triangle : a.symmetry(),
                         "; its diagonal has ",
                         a.has_zero_on_diagonal                               ? "zeros"
                         : a.has_positive_diagonal && a.has_negative_diagonal ? "both signs"
                                                                              : "one sign"});
}

namespace detail {

SPARSECL_BODY matrix_survey survey(const sparse_storage& stored, std::optional<double> slack) {
    /// As in kernels/operations/survey.cl.
    enum finding : cl_uint {
        lacks_mirror = 1,
        not_symmetric = 2,
        not_hermitian = 4,
        not_skew = 8,
        in_lower = 16,
        in_upper = 32,
        zero_diagonal = 64,
        positive_diagonal = 128,
        negative_diagonal = 256
    };
    if (slack && !(*slack >= 0)) fail<invalid_argument>({"the slack must be 0 or more"});
    const pattern_handle& pattern = stored.pattern;
    const index_space rows = row_space(pattern);
    const std::size_t cols = column_space(pattern).total();
    if (rows.total() != cols) return {rows.total(), cols};

    const context& ctx = pattern.owner();
    const csr_arrays a = stored.arrays();
    const type_tag real = a.values.type().real_part();
    // Assembly in another order leaves mirrored entries some roundings apart.
    const double usual_slack = 128 * real.unit_roundoff();
    const buffer largest = row_norms(a.reader(), norm_kind::infinity);
    rows.share(largest);
    const buffer findings = buffer::scratch(ctx, tag_of<std::int32_t>, 1);
    findings.set_to_zero();
    const program_key program = a.program(kernels::survey);
    launch(ctx, program, "survey_entries", groups_for_entries(ctx, pattern.nnz()), a, largest,
           scalar::of(real, slack.value_or(usual_slack)), findings);
    map(ctx, program, "survey_diagonal", pattern.rows, stored.diagonal(), largest, findings);
    const auto has = [&, found = findings.to_host<cl_uint>()[0]](finding which) {
        return holds_anywhere(rows.ranks(), (found & which) != 0);
    };
    return {cols,
            cols,
            !has(lacks_mirror),
            !has(not_symmetric),
            !has(not_hermitian),
            !has(not_skew),
            has(in_lower),
            has(in_upper),
            has(zero_diagonal),
            has(positive_diagonal),
            has(negative_diagonal)};
}

} // namespace detail

} // namespace sparsecl
