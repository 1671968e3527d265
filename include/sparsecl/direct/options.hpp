// What a sparse factorisation is asked for, and what it tells about itself.
#pragma once

#include "../core/types.hpp"

#include <functional>
#include <optional>
#include <string>
#include <vector>

namespace sparsecl {

enum class fill_ordering : std::uint8_t {
    automatic, ///< nested dissection, or minimum degree where that is predicted to be quicker
    nested_dissection,
    minimum_degree,
};

struct direct_options {
    fill_ordering ordering = fill_ordering::automatic;
    /// An order of your own, in its place: unknown `permutation[k]` is the k-th to be eliminated.
    std::vector<std::int64_t> permutation{};
    /// Keeps the factors of a matrix in double precision as floats, if refinement makes up for it.
    bool single_precision = false;
    /// Keeps the factors of a singular matrix too. They solve the systems that have solutions.
    bool accepts_singular = false;
    /// The most device memory to take. 0 stands for all that the device has.
    std::size_t max_bytes = 0;
    /// The most threads of the host for the analysis. 0 stands for one on each core.
    std::size_t threads = 0;
};

struct factor_summary {
    /// Of L, and of U if there is one, without the zeros that dense fronts add.
    std::size_t entries = 0;
    /// Multiplications and additions of values.
    double operations = 0;
    std::size_t fronts = 0;
    /// The height of their tree.
    std::size_t levels = 0;
    std::size_t factor_bytes = 0;
    /// With the workspace, the analysis and a copy of A.
    std::size_t peak_bytes = 0;
    /// Pivots that were too small to divide by, and were replaced.
    std::size_t perturbed_pivots = 0;
    bool is_single_precision = false;
    /// Only with `accepts_singular`: a row that depends on the others, to working precision.
    std::optional<std::size_t> singular_row{};
};

/// How many eigenvalues have each sign. None is zero, since a singular matrix is refused.
struct matrix_inertia {
    std::size_t positive = 0;
    std::size_t negative = 0;
    bool operator==(const matrix_inertia&) const = default;
};

/// det A = sign exp(log_magnitude)
template <floating_value Value>
struct logarithmic_determinant {
    Value sign{1};
    double log_magnitude = 0;
};

namespace detail {

/// `automatic` is the first of the others that suits the matrix.
enum class direct_method : std::uint8_t { automatic, cholesky, ldlt, lu };

inline constexpr std::array<std::string_view, 4> direct_method_names{"direct", "cholesky", "ldlt",
                                                                     "lu"};
inline constexpr std::array<std::string_view, 3> fill_ordering_names{
    "automatic", "nested-dissection", "minimum-degree"};

struct direct_request {
    direct_method method = direct_method::automatic;
    direct_options options{};
    /// Is told each analysis before the first factors are done, and may throw to refuse it.
    std::function<void(const factor_summary&)> review{};
};

/// Which system a solve is for.
enum class direct_form : std::uint8_t { plain, transposed, adjoint };

} // namespace detail
} // namespace sparsecl
