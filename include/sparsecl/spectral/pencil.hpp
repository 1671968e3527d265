// The matrices of K x = lambda M x, and the true residuals of its pairs.
#pragma once

#include "../operations/cast.hpp"
#include "../operations/diagonal_matrix.hpp"
#include "../operations/elementwise.hpp"
#include "../operations/matrix_parts.hpp"
#include "../operations/row_statistics.hpp"
#include "../solvers/row_scales.hpp"
#include "options.hpp"
#include "tall_blocks.hpp"

namespace sparsecl::detail::spectral {

/// A copy of a matrix, divided by a power of two that brings its rows' norms about 1.
struct scaled_matrix {
    /// Waits.
    scaled_matrix(const csr_arrays& given, type_tag type, std::string_view name) {
        const csr_arrays copy = cast_copy(given, type);
        const row_scales rows = row_scales_of(*split_for_products(copy).whole, {}, nullptr);
        if (!std::isfinite(rows.usual_norm)) fail<invalid_argument>({name, " is not finite"});
        unit = power_of_two_near(rows.usual_norm / std::sqrt(rows.spread), type);
        if (std::isnormal(rows.usual_norm / rows.spread))
            small_norm = rows.usual_norm / rows.spread / unit;
        scale_range(scalar::of(type, 1 / unit), strided::whole(copy.values));
        take(copy);
    }

    void take(const csr_arrays& scaled) {
        const split_matrix split = split_for_products(scaled);
        a = row_space(scaled.pattern).map ? in_csr(scaled) : split.local;
        whole = split.whole;
    }

    /// On several processes, the first is this one's overlapped part.
    std::shared_ptr<const sparse_storage> a;
    operator_ptr whole;
    double unit = 1;
    /// Typical of the smaller rows of `a`.
    double small_norm = 1;
};

struct measured_pair {
    complex_number value;
    /// The 2-norms of K x - lambda M x and of M x, and the size of the terms that K x sums.
    double residual;
    double of_mass;
    double of_terms;
    /// Of the eigenvalue, as left_check finds them. The error is also infinite if lower eigenvalues
    /// have been missed.
    double condition = 1;
    double error = 0;

    /// Takes another eigenvalue in place of the one that leaves the least residual.
    void move_to(complex_number other) {
        residual = std::hypot(residual, std::abs(other - value) * of_mass);
        value = other;
    }
};

/// Vectors with what their true residuals tell.
struct measured_block {
    dense_block x;
    dense_block k_x;
    dense_block residuals;
    std::vector<measured_pair> pairs;
};

class pencil {
public:
    /// `mass` may be null, for the identity. Waits.
    pencil(const sparse_storage& stiffness, const sparse_storage* mass, type_tag value,
           bool hermitian)
        : type(value), indices(row_space(stiffness.pattern)), rows(indices.own()),
          ranks(indices.ranks()), is_hermitian(hermitian),
          k_(stiffness.arrays(), value, "the matrix") {
        if (mass != nullptr) m_.emplace(mass->arrays(), value, "the mass matrix");
        find_column_norms();
    }

    /// That of K^H and M^H, in the same units. Waits.
    [[nodiscard]] pencil adjoint() const {
        const auto turn = [](scaled_matrix& m) { m.take(cached_transpose(*m.a, true).arrays()); };
        pencil other = *this;
        turn(other.k_);
        if (other.m_) turn(*other.m_);
        other.find_column_norms();
        return other;
    }

    const type_tag type;
    const index_space indices;
    /// Of this process's vectors.
    const std::size_t rows;
    const collective* const ranks;
    const bool is_hermitian;

    [[nodiscard]] const context& owner() const { return k_.a->pattern.owner(); }
    [[nodiscard]] const operator_ptr& k() const { return k_.whole; }
    /// Null for the identity.
    [[nodiscard]] operator_ptr m() const { return m_ ? m_->whole : nullptr; }
    /// The same with their entries.
    [[nodiscard]] const sparse_storage& k_stored() const { return *k_.a; }
    [[nodiscard]] std::shared_ptr<const sparse_storage> m_stored() const {
        return m_ ? m_->a : nullptr;
    }

    void require_whole() const {
        if (ranks != nullptr) throw needs_whole_pencil{};
    }

    /// The user's matrices are k() and m() times these.
    [[nodiscard]] double k_unit() const { return k_.unit; }
    [[nodiscard]] double m_unit() const { return m_ ? m_->unit : 1; }

    /// Typical of the smaller rows of k().
    [[nodiscard]] double small_norm() const { return k_.small_norm; }

    /// A change of a shift near `value` that is small, but well above rounding.
    [[nodiscard]] double least_shift(complex_number value) const {
        return std::pow(type.unit_roundoff(), 0.75) * (std::abs(value) + k_.small_norm);
    }

    /// The diagonal matrix of these elements, in the size of K.
    [[nodiscard]] csr_arrays diagonal_with(const buffer& elements) const {
        return {spread_over(
                    diagonal_of_size(owner(), indices.size, k_.a->pattern.index(), type).pattern,
                    indices, indices),
                elements};
    }

    /// K - shift M. Waits.
    [[nodiscard]] csr_storage shifted(complex_number shift) const {
        const csr_arrays mass =
            m_ ? m_->a->arrays() : diagonal_with(buffer::scratch(owner(), type, indices.size));
        if (!m_) fill_range(strided::whole(mass.values), scalar::of(type, 1));
        return csr_storage(
            add_matrices(scalar::of(type, 1), k_.a->arrays(), scalar::of(type, -shift), mass));
    }

    /// A diagonal matrix that gives each unknown about the same energy.
    [[nodiscard]] operator_ptr equilibration() const {
        const buffer roots = derived_weights(column_norms_->values, weight_function::root);
        return new_shared<csr_storage>(
            csr_arrays{column_norms_->csr(), derived_weights(roots, weight_function::inverse)});
    }

    /// Takes as each eigenvalue the Rayleigh quotient or, unless K is Hermitian, the one that
    /// leaves the least residual. Only the first `count` columns are pairs. Waits.
    [[nodiscard]] measured_block measure(const dense_block& x, std::size_t count) const {
        measured_block found{x, image_of(k(), x), {}, {}};
        const dense_block m_x = image_of(m(), x);
        const small_matrix above = inner_products(ranks, is_hermitian ? x : m_x, found.k_x);
        const small_matrix below = inner_products(ranks, is_hermitian ? x : m_x, m_x);
        std::vector<complex_number> values(x.cols);
        for (std::size_t j = 0; j < count; ++j)
            values[j] = (is_hermitian ? above(j, j).real() : above(j, j)) / below(j, j).real();
        // R = K X - M X diag(values)
        found.residuals = packed_copy(found.k_x);
        combine(m_x, -small_matrix::diagonal(values), found.residuals, result_is::added);
        const std::vector<double> residuals = column_norms(ranks, found.residuals);
        const std::vector<double> of_mass = column_norms(ranks, m_x);
        const std::vector<double> of_terms = column_norms(ranks, image_of(column_norms_, x));
        for (std::size_t j = 0; j < count; ++j)
            found.pairs.push_back({values[j], residuals[j], of_mass[j], of_terms[j]});
        return found;
    }

private:
    void find_column_norms() {
        const row_reader columns = (is_hermitian ? *k_.a : cached_transpose(*k_.a, false)).reader();
        const csr_arrays norms = diagonal_of_size(owner(), rows, k_.a->pattern.index(), type);
        // A column of zeros counts as a small one.
        derived_weights(
            cast_copy({row_norms(columns, norm_kind::two), indices.below(), rows}, type),
            weight_function::identity, 1, k_.small_norm)
            .copy_to(norms.values);
        column_norms_ = new_shared<csr_storage>(norms);
    }

    scaled_matrix k_;
    std::optional<scaled_matrix> m_;
    /// As a diagonal matrix.
    std::shared_ptr<const sparse_storage> column_norms_;
};

} // namespace sparsecl::detail::spectral
