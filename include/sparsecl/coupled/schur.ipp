// The bodies of schur.hpp.
#pragma once

#include "schur.hpp"

#include "../amg/level_matrix.hpp"
#include "../operations/elementwise.hpp"
#include "../operations/extraction.hpp"
#include "../optimize/choice.hpp"
#include "../orderings/block_size.hpp"
#include "../preconditioners/fsai.hpp"
#include "../preconditioners/inverse_factors.hpp"
#include "../preconditioners/jacobi.hpp"
#include "../preconditioners/preconditioner.hpp"
#include "../solvers/operator_product.hpp"
#include "stage.hpp"

#include SPARSECL_KERNELS(coupled/schur.cl)

namespace sparsecl::detail {

class block_triangle final : public preconditioner {
public:
    block_triangle(const sparse_storage& a, std::size_t split, const sparse_storage* mass,
                   stage velocity, stage pressure)
        : preconditioner(a, "schur"), split_(split), velocity_(std::move(velocity)),
          pressure_(std::move(pressure)) {
        const std::size_t rows = a.pattern.rows;
        if (split == 0 || split >= rows)
            fail<dimension_error>({"schur's split must leave rows on both sides, and ", split,
                                   " of ", rows, " does not"});
        if (mass == nullptr) return;
        require_same_context(a.pattern.owner(), mass->pattern.owner());
        if (mass->pattern.rows != rows - split || mass->pattern.cols != rows - split)
            fail<dimension_error>({"the mass matrix of ", rows - split, " pressures cannot be ",
                                   mass->pattern.rows, " x ", mass->pattern.cols});
        mass_inverses_ = inverse_diagonal(*mass, {}, "schur's mass matrix");
        pressure_.load({mass->csr(), mass->values_by_row().recycled_clone()});
    }

    void load(const sparse_storage& a) override {
        const std::size_t rest = a.pattern.rows - split_;
        const csr_arrays all = a.arrays();
        const blocks parts{submatrix(all, {split_, split_}),
                           submatrix(all, {split_, rest, 0, split_}),
                           submatrix(all, {rest, split_, split_, 0}),
                           submatrix(all, {rest, rest, split_, split_})};
        const buffer inverses = inverse_diagonal(csr_storage(parts.f), {}, "schur's first block");
        velocity_.load(parts.f);
        b_ = fastest_like(b_, parts.b);
        mass_inverses_.size() != 0 ? scale_mass(parts, inverses) : commute(parts);
    }

    [[nodiscard]] bool rounds() const override {
        return velocity_->rounds() || pressure_->rounds();
    }

private:
    struct blocks {
        csr_arrays f;
        csr_arrays b;
        csr_arrays c;
        csr_arrays d;
    };

    /// S = scale M, such that their diagonals agree in the mean if F is taken for its own. Waits.
    void scale_mass(const blocks& a, const buffer& inverses) {
        const context& ctx = a.f.pattern.owner();
        const std::size_t n = a.d.pattern.rows;
        const buffer partials = make_partials(ctx, inverses.type(), 3);
        map(ctx, a.f.program(kernels::schur), "compare_with_mass", n, a.c,
            transpose(a.b, transposed_pattern_of(a.b.pattern)), inverses,
            csr_storage(a.d).diagonal(), mass_inverses_, partials);
        const auto sums = read_real_totals(partials, groups_for(ctx, n), reduction::sum);
        const std::complex<double> scale = sums[2] / std::complex(sums[0], sums[1]);
        if (!std::isfinite(std::abs(scale)))
            fail<invalid_argument>(
                {"schur found no coupling between the two blocks, or one that is "
                 "not finite; check the split"});
        complement_scale_ = scalar::of(inverses.type(), scale);
        complement_ = pressure_.get();
    }

    /// The least-squares commutator (Elman, Howle, Shadid, Shuttleworth and Tuminaro, "Block
    /// preconditioners based on approximate commutators", 2006):
    ///     S^-1 = -L^-1 (C H F H B - D) L^-1,  with L = C H B - D
    /// It is exact if H = F^-1. Here H is an approximate inverse of F's Hermitian part. The usual
    /// diagonal leaves H B rough on quadratic elements, and takes four times the iterations there.
    void commute(const blocks& a) {
        const type_tag value = a.f.values.type();
        const csr_arrays hermitian = hermitian_part(a.f);
        // The columns of fixed velocities, if they were kept, would make that part indefinite.
        if (!h_entries_)
            h_entries_ = new_shared<inverse_pattern>(
                hermitian, multigrid::level_matrix(a.f).coupled_inverse_diagonal(), true,
                fsai_options{}.row_entries);
        const inverse_factors h = h_entries_->factors_of(hermitian);
        const csr_arrays c_upper = spgemm::product(a.c.reader(), h.upper.reader());
        const csr_arrays lower_b = spgemm::product(h.lower.reader(), a.b.reader());
        try {
            pressure_.load(add_matrices(scalar::of(value, 1),
                                        spgemm::product(c_upper.reader(), lower_b.reader()),
                                        scalar::of(value, -1), a.d));
        } catch (const pivot_error& failure) {
            fail_pivot(
                "schur", split_ + failure.row(),
                "it is coupled to no unknown of the first block, or not finite; fix a pressure "
                "in place of a multiplier");
        }

        const auto plain = [](const csr_arrays& m) { return new_shared<csr_storage>(m); };
        f_ = fastest_like(f_, a.f);
        const operator_ptr coupled =
            product_of({plain(c_upper), plain(h.lower), f_, plain(h.upper), plain(lower_b)});
        const operator_ptr middle =
            make_block_operator(coupled->shape(), [coupled, d = plain(a.d)](const dense_block& x,
                                                                            const dense_block& y) {
                coupled->apply(x, y);
                if (d->pattern.nnz() != 0)
                    d->multiply_block(scalar::of(y.type(), -1), x, scalar::of(y.type(), 1), y);
            });
        complement_ = product_of({pressure_.get(), middle, pressure_.get()});
        complement_scale_ = scalar::of(value, -1);
    }

    [[nodiscard]] std::shared_ptr<preconditioner> copy() const override {
        return new_shared<block_triangle>(*this);
    }

    /// p = S^-1 r(p);  u = F^-1 (r(u) - B p)
    void solve(const dense_block& r, const dense_block& z) const override {
        const dense_block p = z.part(split_, 0, z.rows - split_, z.cols);
        const dense_block u = z.part(0, 0, split_, z.cols);
        complement_->multiply_block(complement_scale_, r.part(split_, 0, p.rows, r.cols),
                                    scalar::of(p.type(), 0), p);
        const dense_block left = scratch_like(u);
        b_->residual(r.part(0, 0, split_, r.cols), p, left);
        velocity_->apply(left, u);
    }

    std::size_t split_;
    stage velocity_;
    /// For the mass matrix, or else for L.
    stage pressure_;
    /// Empty without a mass matrix.
    buffer mass_inverses_;
    std::shared_ptr<const inverse_pattern> h_entries_;
    layout_ptr f_;
    layout_ptr b_;
    /// Their product is S^-1.
    operator_ptr complement_;
    scalar complement_scale_{1.0};
};

SPARSECL_BODY operator_ptr make_schur(const sparse_storage& a, std::size_t split,
                                      const sparse_storage* mass,
                                      const preconditioner_factory& velocity,
                                      const preconditioner_factory& pressure) {
    const preconditioner_factory for_mass = [](const sparse_storage& m) {
        return make_fsai(m, {});
    };
    const preconditioner_factory for_nodes = [](const sparse_storage& f) {
        return make_amg(f, {.block_size = block_size_of(f.csr())}, nullptr);
    };
    return set_up<block_triangle>(a, split, mass, stage(velocity, for_nodes),
                                  stage(pressure, mass != nullptr ? for_mass : multigrid_with({})));
}

SPARSECL_BODY std::size_t first_zero_on_diagonal(const sparse_storage& a) {
    const buffer diagonal = a.diagonal();
    const buffer first = buffer::scratch(a.pattern.owner(), tag_of<std::int32_t>, 1);
    first.set_all_bits();
    map(first.owner(), {{kernels::schur}, diagonal.type(), a.pattern.index()}, "find_first_zero",
        diagonal.size(), diagonal, first);
    return std::min<std::size_t>(first.to_host<std::uint32_t>()[0], a.pattern.rows);
}

} // namespace sparsecl::detail
