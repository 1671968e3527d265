// A level's matrix in CSR, with the scales by which its entries are judged.
#pragma once

#include "../formats/csr_matrix.hpp"
#include "../formats/format.hpp"
#include "../formats/row_lanes.hpp"
#include "../operations/matrix_parts.hpp"
#include "../preconditioners/local_inverse.hpp"

#include SPARSECL_KERNELS(amg/scales.cl)
#include SPARSECL_KERNELS(amg/unsymmetric_weights.cl)

namespace sparsecl::detail::multigrid {

/// See kernels/amg/scales.cl. On several processes, the matrix is overlapped().
struct level_matrix {
    /// The finest. Throws pivot_error for a row that cannot be smoothed. Waits.
    explicit level_matrix(csr_arrays given) : level_matrix(std::move(given), nullptr) {
        references = per_row(roots.type());
        const buffer failed = buffer::scratch(a.pattern.owner(), tag_of<std::int32_t>, 1);
        failed.set_all_bits();
        measure(failed);
        together(rows().ranks(), [&] {
            const std::size_t row = failed.to_host<std::uint32_t>()[0];
            if (row - rows().below() < rows().own())
                fail_pivot("AMG", rows().global(row),
                           "it is missing or zero, or the row is not finite");
        });
    }

    /// `product` is R A P, and may be changed.
    level_matrix(csr_arrays product, const csr_arrays& r, const level_matrix& finer)
        : level_matrix(std::move(product), nullptr) {
        const buffer restricted = buffer::scratch(r.pattern.owner(), roots.type(), r.pattern.rows);
        for_each_row(r, kernels::amg_scales, "restrict_references",
                     column_space(r.pattern).import(finer.references, finer.rows()), restricted);
        references = rows().import(restricted, row_space(r.pattern));
        measure({});
    }

    [[nodiscard]] index_space rows() const { return row_space(a.pattern); }

    /// The same with so many layers of ghosts.
    [[nodiscard]] level_matrix with_layers(std::size_t layers) const {
        if (layers == 1) return *this;
        level_matrix wide = *this;
        wide.a = overlapped(a, layers);
        for (buffer* each : {&wide.diagonal, &wide.roots, &wide.references})
            *each = wide.rows().import(*each, rows());
        return wide;
    }

    /// The same rows and scales for the adjoint of `a`.
    [[nodiscard]] level_matrix with_adjoint(const csr_arrays& adjoint) const {
        level_matrix turned = *this;
        turned.a = adjoint;
        if (diagonal.type().is_complex()) turned.diagonal = csr_storage(adjoint).diagonal();
        return turned;
    }

    /// For Jacobi's iteration, such that it converges for every definite matrix.
    [[nodiscard]] buffer safe_inverse_diagonal() const {
        return weights_by(kernels::amg_scales, "weigh_rows");
    }
    /// The same for a matrix that is not Hermitian, without a guarantee.
    [[nodiscard]] buffer damped_inverse_diagonal() const {
        return weights_by(kernels::amg_unsymmetric_weights, "weigh_unsymmetric_rows");
    }

    /// 1 / |a(i, i)|, or 0 for a row that depends on no other.
    [[nodiscard]] buffer coupled_inverse_diagonal() const {
        buffer squares = per_row(a.values.type());
        map(a.pattern.owner(), a.program(kernels::amg_scales), "square_each_root", a.pattern.rows,
            roots, squares);
        return squares;
    }

    csr_arrays a;
    buffer diagonal;
    buffer roots;
    buffer references;

private:
    level_matrix(csr_arrays given, std::nullptr_t)
        : a(std::move(given)), diagonal(per_row(a.values.type())),
          roots(per_row(a.values.type().real_part())) {}

    [[nodiscard]] buffer per_row(type_tag type) const {
        return buffer::scratch(a.pattern.owner(), type, a.pattern.rows);
    }

    [[nodiscard]] buffer weights_by(const kernel_file& file, const char* kernel) const {
        buffer weights = buffer::recycled(a.pattern.owner(), a.values.type(), a.pattern.rows);
        for_each_row(a, file, kernel, diagonal, roots, weights);
        return weights;
    }

    void measure(const buffer& failed) const {
        for_each_row(a, kernels::amg_scales, "measure_rows",
                     scalar::of(roots.type(), rounding_level(roots.type())), failed, references,
                     diagonal, roots);
        rows().share(roots);
    }
};

} // namespace sparsecl::detail::multigrid
