// LSQR's preconditioner, which is made from A^H A.
#pragma once

#include "../operations/cast.hpp"
#include "../operations/diagonal_matrix.hpp"
#include "../operations/row_statistics.hpp"
#include "../operations/spgemm/product.hpp"
#include "../operations/transposed.hpp"
#include "../preconditioners/preconditioner.hpp"

namespace sparsecl::detail {

class of_normal_equations final : public block_map {
public:
    of_normal_equations(operator_ptr m, bool needs_only_diagonal)
        : m_(std::move(m)), needs_only_diagonal_(needs_only_diagonal) {}

    /// One dense row of A would fill all of A^H A, so Jacobi gets just the squared column norms.
    static std::shared_ptr<const sparse_storage> matrix_for(const sparse_storage& a,
                                                            bool needs_only_diagonal) {
        const type_tag value = a.values.type();
        const row_reader adjoint = cached_transpose(a, value.is_complex()).reader();
        if (!needs_only_diagonal)
            return new_shared<csr_storage>(spgemm::product(adjoint, a.reader()));
        const csr_arrays squares =
            diagonal_of_size(a.pattern.owner(), a.pattern.cols, a.pattern.index(), value);
        const strided elements = strided::whole(squares.values);
        cast_range(strided::whole(row_norms(adjoint, norm_kind::two)), elements);
        multiply_elements(elements, elements, elements);
        return new_shared<csr_storage>(squares);
    }

    [[nodiscard]] operator_shape shape() const override { return m_->shape(); }

    [[nodiscard]] operator_ptr refreshed(const sparse_storage& a) const override {
        return new_shared<of_normal_equations>(m_->refreshed(*matrix_for(a, needs_only_diagonal_)),
                                               needs_only_diagonal_);
    }

private:
    void compute(const dense_block& r, const dense_block& z) const override { m_->apply(r, z); }

    operator_ptr m_;
    bool needs_only_diagonal_;
};

} // namespace sparsecl::detail
