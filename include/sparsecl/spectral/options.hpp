// What a search for eigenpairs is asked for.
#pragma once

#include <complex>
#include <optional>

namespace sparsecl {

struct eigen_options {
    /// Up to 500. By default they are the smallest.
    std::size_t count = 6;
    bool largest = false;
    /// Asks for those that are nearest to it.
    std::optional<std::complex<double>> shift{};
    /// For each pair's relative residual. By default it is 1e-8, or 1e-4 in single precision, and
    /// where rounding allows no less, up to the root of that.
    std::optional<double> tolerance{};
    /// Each applies the matrix, or an inverse, to a block of vectors.
    std::size_t max_iterations = 10'000;
};

namespace detail {

/// Ends a search across processes that has come to need factors, or the whole space.
struct needs_whole_pencil {};

} // namespace detail
} // namespace sparsecl
