// What products, solvers and preconditioners ask of a sparse format.
#pragma once

#include "../dense/vector.hpp"

namespace sparsecl::detail {

/// y = alpha A x + beta y, with shapes that fit and x apart from y.
struct product {
    scalar alpha;
    strided x;
    scalar beta;
    strided y;

    [[nodiscard]] bool has_unit_strides() const { return x.stride == 1 && y.stride == 1; }

    /// Fills PRODUCT_PARAMETERS of kernels/spmv/product.cl, up to the dots.
    void pass_to(kernel_call& call) const {
        call.pass(alpha);
        call.pass(x);
        call.pass(beta);
        call.pass(y);
    }
};

/// Asks y = alpha A x for the partial sums of x . y and y . w y, in the first two channels of
/// `partials`.
struct product_dots {
    buffer partials;
    /// Empty for w = 1.
    buffer weights;
};

/// The start of any SpMV program: its constants 0 to 2 are taken.
inline recipe product_program(type_tag value, bool unit_strides, const product_dots* dots) {
    return {{kernels::product},
            value,
            tag_of<std::int64_t>,
            {{{"UNIT_STRIDE", unit_strides},
              {"WITH_DOTS", dots != nullptr},
              {"WITH_WEIGHTS", dots != nullptr && dots->weights.size() != 0}}}};
}

/// Forms the dots after the product. Returns the number of partial sums.
inline std::size_t dots_in_own_pass(const product& operands, const product_dots& dots) {
    recipe program = product_program(operands.y.type(), operands.has_unit_strides(), &dots);
    program.files[1] = kernels::product_dots;
    map(operands.y.owner(), program, "product_dots", operands.y.size, operands, dots.partials,
        dots.weights);
    return groups_for(operands.y.owner(), operands.y.size);
}

/// A format opts in by setting this. It has rows(), cols() and context(), and its inside has:
///   multiply(product)                enqueues the product
///   multiply(product, product_dots)  also forms the dots; returns the number of partial sums
///   diagonal()                       a new buffer with the diagonal
///   shared_pattern()                 the CSR pattern that refresh() compares
template <class Matrix>
inline constexpr bool is_format = false;

template <class Matrix>
concept sparse_format = is_format<Matrix>;

template <class Matrix>
concept floating_format = sparse_format<Matrix> && floating_value<value_of<Matrix>>;

template <class Matrix, class Value, class Index>
concept format_of = sparse_format<Matrix> && std::same_as<value_of<Matrix>, Value> &&
    std::same_as<typename Matrix::index_type, Index>;

inline void require_square(std::size_t rows, std::size_t cols, std::string_view who) {
    if (rows != cols)
        fail<dimension_error>({who, " needs a square matrix, not ", rows, " x ", cols});
}

} // namespace sparsecl::detail
