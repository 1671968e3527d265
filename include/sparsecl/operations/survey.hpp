// What kind of matrix it is: its symmetry, and the signs on its diagonal.
#pragma once

#include "../formats/format.hpp"
#include "../formats/storage.hpp"

namespace sparsecl {

/// Every flag is false for a matrix that is not square.
struct matrix_survey {
    std::size_t rows = 0;
    std::size_t cols = 0;
    bool has_symmetric_pattern = false;
    /// A equals its transpose, its adjoint, or minus its transpose.
    bool is_symmetric = false;
    bool is_hermitian = false;
    bool is_skew_symmetric = false;
    /// Entries are stored below the diagonal, and above it.
    bool has_lower = false;
    bool has_upper = false;
    /// Signs are those of the real parts. A row of nothing but zeros does not count.
    bool has_zero_on_diagonal = false;
    bool has_positive_diagonal = false;
    bool has_negative_diagonal = false;

    [[nodiscard]] bool may_be_definite() const;

    /// In words.
    [[nodiscard]] std::string_view symmetry() const;
};

/// A line that is meant for people.
std::string to_string(const matrix_survey& a);

namespace detail {

/// A square matrix on several processes is overlapped. Waits.
matrix_survey survey(const sparse_storage& stored, std::optional<double> slack);

} // namespace detail

/// Mirrored entries count as equal if they differ by at most the share `slack` of the largest in
/// either row, which by default allows for rounding. Waits.
template <detail::floating_format A>
[[nodiscard]] matrix_survey survey(const A& a, std::optional<double> slack = {}) {
    return detail::survey(detail::storage_of(a), slack);
}

} // namespace sparsecl

#ifndef SPARSECL_COMPILED
#include "survey.ipp"
#endif
