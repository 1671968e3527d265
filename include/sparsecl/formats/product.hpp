// The operands of an SpMV, and the launch that the formats' kernels share.
#pragma once

#include "../dense/strided_operations.hpp"

namespace sparsecl::detail {

/// y = alpha A x + beta y, with shapes that fit and x apart from y.
struct product {
    scalar alpha;
    strided x;
    scalar beta;
    strided y;
    /// Replaces the sum and the product. Then alpha is ignored, and beta is 0 or 1.
    const operator_code* semiring = nullptr;

    [[nodiscard]] bool has_unit_strides() const { return x.stride == 1 && y.stride == 1; }
    /// y += alpha A x, for the second part of a matrix.
    [[nodiscard]] product adding() const {
        return {alpha, x, scalar::of(y.type(), 1), y, semiring};
    }

    /// Fills PRODUCT_PARAMETERS of kernels/spmv/product.cl, up to the dots.
    void pass_to(kernel_call& call) const {
        call.pass(alpha);
        call.pass(x);
        call.pass(beta);
        call.pass(y);
    }
};

/// Asks y = alpha A x for the partial sums of x . y and y . w y, in the first two channels of
/// `partials`. Functions that take a pointer to it return how many there are, or 0 for null.
struct product_dots {
    buffer partials;
    /// Empty for w = 1.
    buffer weights{};
    /// Asks for w . y and y . y instead.
    bool is_against_weights = false;

    static product_dots against(const buffer& w, const buffer& partials) {
        return {partials, w, true};
    }
};

/// Entries are loaded with a hint not to keep them if rows are longer than this in the mean. The
/// hint costs a little, and gains only where they would push x out of the cache.
inline constexpr std::size_t long_rows = 48;

/// The start of any SpMV program.
SPARSECL_NOINLINE inline recipe product_program(type_tag value, bool unit_strides,
                                                const product_dots* dots) {
    const bool is_against = dots != nullptr && dots->is_against_weights;
    return {{kernels::product},
            value,
            tag_of<std::int64_t>,
            {{{"UNIT_STRIDE", unit_strides},
              {"WITH_DOTS", dots != nullptr},
              {"WITH_WEIGHTS", dots != nullptr && dots->weights.size() != 0 && !is_against},
              {"AGAINST_WEIGHTS", is_against}}}};
}

/// The same for a format's kernel in small groups.
SPARSECL_NOINLINE inline recipe product_program(const product& operands, const product_dots* dots,
                                                type_tag index) {
    recipe program = product_program(operands.y.type(), operands.has_unit_strides(), dots);
    program.with(operands.semiring).index = index;
    program.group_size = profile_of(operands.y.owner()).small_group();
    return program;
}

/// Forms the dots after the product.
inline std::size_t dots_in_own_pass(const product& operands, const product_dots* dots) {
    if (dots == nullptr) return 0;
    recipe program = product_program(operands.y.type(), operands.has_unit_strides(), dots);
    map(operands.y.owner(), program.add(kernels::product_dots), "product_dots", operands.y.size,
        operands, dots->partials, dots->weights);
    return groups_for(operands.y.owner(), operands.y.size);
}

/// `call` has every argument up to the dots.
SPARSECL_NOINLINE inline std::size_t enqueue_with_dots(kernel_call call, std::size_t groups,
                                                       const product_dots& dots) {
    return sum_from_groups(groups, dots.partials, [&](const buffer& sums) {
        call.pass(sums);
        call.pass(dots.weights);
        call.enqueue(groups);
    });
}

/// Launches a kernel that uses FOR_EACH_BATCH. `matrix` are its arguments between `repeats` and
/// the operands.
template <class... Arguments>
std::size_t launch_product(recipe program, const char* name, std::size_t batches,
                           const product& operands, const product_dots* dots,
                           const Arguments&... matrix) {
    const device_profile& profile = profile_of(operands.y.owner());
    // A CPU core takes a long run.
    const std::size_t repeats =
        profile.has_gpu_shapes() ? 1 : divide_up(batches, profile.max_groups);
    program.define("REPEATED", profile.has_gpu_shapes() ? 0 : 1);
    kernel_call call(operands.y.owner(), program, name);
    call.pass(static_cast<cl_uint>(repeats));
    (call.pass(matrix), ...);
    call.pass(operands);
    if (dots != nullptr) return enqueue_with_dots(call, divide_up(batches, repeats), *dots);
    call.enqueue(divide_up(batches, repeats));
    return 0;
}

} // namespace sparsecl::detail
