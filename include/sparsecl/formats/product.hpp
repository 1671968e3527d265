// The operands of an SpMV, and the launch that the formats' kernels share.
#pragma once

#include "../opencl/launch.hpp"

namespace sparsecl::detail {

/// Turns a product into a step of a smoother, which saves a pass over the vectors:
///     y = b - A x                                        without weights
///     y = x + beta (x - old) + alpha weights (b - A x)   with them
struct smoothing_step {
    strided b;
    buffer weights{};
    /// Empty for zero.
    buffer old{};
};

/// y = alpha A x + beta y, with shapes that fit and x apart from y.
struct product {
    scalar alpha;
    strided x;
    scalar beta;
    strided y;
    /// Replaces the sum and the product. Then alpha is ignored, and beta is 0 or 1.
    const operator_code* semiring = nullptr;
    /// Only for an operator that can_relax(). Its vectors are apart from y.
    const smoothing_step* relaxed = nullptr;

    [[nodiscard]] bool has_unit_strides() const { return x.stride == 1 && y.stride == 1; }
    /// y += alpha A x, for the second part of a matrix.
    [[nodiscard]] product adding() const;

    /// Fills PRODUCT_PARAMETERS of kernels/formats/spmv/product.cl, up to the dots.
    void pass_to(kernel_call& call) const;
};

/// Asks y = alpha A x for the partial sums of x . y and y . w y, in the first two channels of
/// `partials`. Functions that take a pointer to it return how many there are, or 0 for null.
struct product_dots {
    buffer partials;
    /// Empty for w = 1.
    buffer weights{};
    /// Asks for w . y and y . y instead.
    bool is_against_weights = false;
    /// A bit for each row, which is set if the row is to be left out.
    std::optional<buffer> skipped{};

    static product_dots against(const buffer& w, const buffer& partials);
};

/// Entries are loaded with a hint not to keep them if rows are longer than this in the mean. The
/// hint costs a little, and gains only where they would push x out of the cache.
inline constexpr std::size_t long_rows = 48;

/// The start of any SpMV program.
program_key product_program(type_tag value, bool unit_strides, const product_dots* dots);

/// The same for a format's kernel in small groups.
program_key product_program(const product& operands, const product_dots* dots, type_tag index);

/// Forms the dots after the product.
std::size_t dots_in_own_pass(const product& operands, const product_dots* dots);

/// `call` has every argument up to the dots.
std::size_t enqueue_with_dots(kernel_call call, std::size_t groups, const product_dots& dots);

/// Launches a kernel that uses FOR_EACH_BATCH. `matrix` are its arguments between `repeats` and
/// the operands.
template <class... Arguments>
std::size_t launch_product(program_key program, const char* name, std::size_t batches,
                           const product& operands, const product_dots* dots,
                           const Arguments&... matrix) {
    const device_tuning& tuning = tuning_of(operands.y.owner());
    // A CPU core takes a long run.
    const std::size_t repeats = tuning.has_gpu_shapes() ? 1 : divide_up(batches, tuning.max_groups);
    program.define("REPEATED", tuning.has_gpu_shapes() ? 0 : 1);
    kernel_call call(operands.y.owner(), program, name);
    call.pass(static_cast<cl_uint>(repeats));
    (call.pass(matrix), ...);
    call.pass(operands);
    if (dots != nullptr) return enqueue_with_dots(call, divide_up(batches, repeats), *dots);
    call.enqueue(divide_up(batches, repeats));
    return 0;
}

} // namespace sparsecl::detail

#ifndef SPARSECL_COMPILED
#include "product.ipp"
#endif
