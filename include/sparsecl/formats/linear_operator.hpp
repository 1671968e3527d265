// The one kind of thing that maps vectors: matrices, preconditioners, solvers and users' callables.
#pragma once

#include "../dense/interleaved.hpp"
#include "product.hpp"

#include <functional>

namespace sparsecl::detail {

class collective;
class linear_operator;
struct row_scales;
class sparse_storage;

/// An operator keeps all that it reads alive, and may be shared.
using operator_ptr = std::shared_ptr<const linear_operator>;

using preconditioner_factory = std::function<operator_ptr(const sparse_storage&)>;

struct operator_shape {
    type_tag value;
    /// Null for a callable, which tells neither its context nor its size.
    const context* owner = nullptr;
    /// Of this process's part.
    std::size_t rows = 0;
    std::size_t cols = 0;
    /// Null unless it spans several processes.
    const collective* ranks = nullptr;
};

/// It has no types, so whatever works on operators is compiled once. Its operands fit its shape,
/// and its input is apart from its output.
class linear_operator {
public:
    virtual ~linear_operator() = default;

    [[nodiscard]] virtual operator_shape shape() const = 0;

    /// y = alpha A x + beta y
    virtual void multiply(const product& operands) const = 0;

    /// The same with inner products, by default in a pass of their own. Returns the number of their
    /// partial sums.
    [[nodiscard]] SPARSECL_INLINE virtual std::size_t
    multiply_with_dots(const product& operands, const product_dots& dots) const;

    /// Y = alpha A X + beta Y, by default a column at a time.
    SPARSECL_INLINE virtual void multiply_block(const scalar& alpha, const dense_block& x,
                                                const scalar& beta, const dense_block& y) const;

    /// Takes a smoothing_step on interleaved blocks in one pass, or does nothing and returns false.
    [[nodiscard]] SPARSECL_DISPATCHES SPARSECL_INLINE virtual bool
    relax(const scalar& alpha, const dense_block& x, const scalar& beta, const dense_block& y,
          const smoothing_step& step) const;

    /// The elements of an operator that is diagonal, which CG folds into its own kernel. Else null.
    [[nodiscard]] virtual const buffer* as_diagonal() const { return nullptr; }
    /// Null unless it is a sparse matrix.
    [[nodiscard]] virtual const sparse_storage* as_matrix() const { return nullptr; }
    /// Null unless it is a matrix on several processes, which keeps them. May wait.
    [[nodiscard]] virtual std::shared_ptr<const row_scales> kept_scales() const { return nullptr; }
    /// Whether x may overlap y in a product with beta = 0, which saves a copy.
    [[nodiscard]] virtual bool works_in_place() const { return false; }
    /// Whether multiply() takes a smoothing_step.
    [[nodiscard]] virtual bool can_relax() const { return false; }
    /// Whether it rounds to single precision on the way, and so is linear only to that precision.
    [[nodiscard]] virtual bool rounds() const { return false; }
    /// For a callable that was given with its adjoint, or a matrix on several processes. Else null.
    [[nodiscard]] virtual operator_ptr given_adjoint() const { return nullptr; }

    /// The same operator for a matrix with new values, on the analysis of this one. This one stays
    /// as it is, so a refresh that throws changes nothing.
    [[nodiscard]] SPARSECL_INLINE virtual operator_ptr refreshed(const sparse_storage& /*a*/) const;

    /// y = scale A x
    void apply(const strided& x, const strided& y, double scale = 1) const;
    void apply(const dense_block& x, const dense_block& y, double scale = 1) const;

    /// r = b - A x, for an r that is apart from both. Blocks are interleaved.
    void residual(const strided& b, const strided& x, const strided& r) const;
    void residual(const dense_block& b, const dense_block& x, const dense_block& r) const;

    /// Whether its elements are stored, so that it is exactly linear and runs no code of a user's.
    [[nodiscard]] bool is_explicit() const;

protected:
    linear_operator() = default;
    linear_operator(const linear_operator&) = default;
    linear_operator& operator=(const linear_operator&) = default;
};

/// For an operator that only knows how to set Y = A X for interleaved blocks, of which a vector is
/// the narrowest.
class block_map : public linear_operator {
public:
    SPARSECL_DISPATCHES SPARSECL_INLINE void multiply(const product& operands) const final;
    SPARSECL_DISPATCHES SPARSECL_INLINE void multiply_block(const scalar& alpha,
                                                            const dense_block& x,
                                                            const scalar& beta,
                                                            const dense_block& y) const override;

private:
    virtual void compute(const dense_block& x, const dense_block& y) const = 0;

    SPARSECL_DISPATCHES void multiply_interleaved(const scalar& alpha, const dense_block& x,
                                                  const scalar& beta, const dense_block& y) const;
};

using vector_function = std::function<void(const strided& x, const strided& y)>;

/// `function` keeps the shape's context alive.
operator_ptr make_operator(const operator_shape& shape, vector_function function,
                           operator_ptr adjoint = {});

using block_function = std::function<void(const dense_block& x, const dense_block& y)>;

/// The same for a function that takes interleaved blocks.
operator_ptr make_block_operator(const operator_shape& shape, block_function function);

class diagonal_operator final : public block_map {
public:
    explicit diagonal_operator(buffer elements) : elements_(std::move(elements)) {}

    [[nodiscard]] SPARSECL_INLINE operator_shape shape() const override;
    [[nodiscard]] const buffer* as_diagonal() const override { return &elements_; }

private:
    SPARSECL_INLINE void compute(const dense_block& x, const dense_block& y) const override;

    buffer elements_;
};

} // namespace sparsecl::detail

#ifndef SPARSECL_COMPILED
#include "linear_operator.ipp"
#endif
