// The vector operations on untyped ranges, compiled once for all value types.
#pragma once

#include "../primitives/map_reduce.hpp"

#include <cmath>

namespace sparsecl::detail {

program_key vector_program(type_tag type);

void require_alike(const strided& x, const strided& y);

void require_product_shape(std::size_t rows, std::size_t cols, const strided& x, const strided& y);

strided scratch_like(const strided& x);

void copy_disjoint(const strided& x, const strided& y);

strided scratch_copy(const strided& x);

/// x, or a copy of it if writing y could change it.
strided apart_from(const strided& x, const strided& y);

/// The same for element-wise operations, where x may also be y itself.
strided elementwise_input(const strided& x, const strided& y);

void fill_range(const strided& y, const scalar& value);

void copy_range(const strided& x, const strided& y);

void axpby_range(const scalar& alpha, const strided& x, const scalar& beta, const strided& y);

void scale_range(const scalar& beta, const strided& y);

/// y = d x, element by element.
void multiply_elements(const strided& d, const strided& x, const strided& y);

/// Leaves groups_for(size) partial sums of x . y in a channel.
void partial_dot(const strided& x, const strided& y, const buffer& partials, cl_uint channel);

void dot_range(const strided& x, const strided& y, void* result);

/// Compares two buffers of as many integers. Waits.
bool equal_integers(const buffer& a, const buffer& b);

double reduce_magnitudes(const strided& x, reduction how);

/// Runs a kernel like sum_squares of kernels/dense/norms.cl, which fills three channels for each of
/// `Count` norms. Waits.
template <std::size_t Count, class... Arguments>
std::array<double, Count> euclidean_norms(const program_key& program, const char* name,
                                          const strided& x, const Arguments&... others) {
    // 2^48 squares of numbers up to 2^top have a finite sum. The shift takes the largest number
    // down to 2^top, and the smallest up to where its square is still a normal number.
    const type_tag real = x.type().real_part();
    const int top = real.needs_fp64() ? 460 : 40;
    const int shift = (real.needs_fp64() ? 1024 : 128) - top;
    const buffer partials = make_partials(x.owner(), x.type(), 3 * Count);
    map(x.owner(), program, name, x.size, x, scalar::of(real, std::ldexp(1.0, top)),
        scalar::of(real, std::ldexp(1.0, shift)), partials, others...);
    const auto sums = read_real_totals(partials, groups_for(x.owner(), x.size), reduction::sum);
    std::array<double, Count> norms{};
    for (std::size_t k = 0; k < Count; ++k) {
        const double tiny = std::ldexp(std::sqrt(sums[3 * k]), -shift);
        const double medium = std::sqrt(sums[3 * k + 1]);
        const double huge = std::ldexp(std::sqrt(sums[3 * k + 2]), shift);
        norms[k] = std::isnan(medium) ? medium : std::hypot(std::hypot(tiny, medium), huge);
    }
    return norms;
}

double euclidean_norm(const strided& x);

void download(const strided& x, void* to);

void upload(const void* from, std::size_t count, const strided& y);

strided sub_range(const strided& x, std::size_t offset, std::size_t size, std::size_t stride);

} // namespace sparsecl::detail

#ifndef SPARSECL_COMPILED
#include "strided_operations.ipp"
#endif
