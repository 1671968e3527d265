// Finds the largest eigenvalues, or those nearest to a shift, by Lanczos' or Arnoldi's method.
#pragma once

#include "../direct/direct.hpp"
#include "krylov_schur.hpp"
#include "pair_test.hpp"
#include "whole_space.hpp"

namespace sparsecl::detail::spectral {

class krylov_search {
public:
    /// `wanted` ranks the pencil's eigenvalues. With a `target`, that is by their distance from it.
    /// The `factors` of K - target M, or else of M, may be at hand. In the adjoint `form`, they and
    /// the target come from a search on the adjoint of `given`, whose left vectors are wanted.
    /// Waits.
    krylov_search(const pencil& given, const eigen_options& options, schur_form::ranking wanted,
                  std::optional<complex_number> target, operator_ptr factors = {},
                  direct_form form = direct_form::plain)
        : pencil_(given), options_(options), test_(options, given),
          wanted_(std::move(wanted)), transformed_{given.k(), given.is_hermitian,
                                                   given.is_hermitian ? given.m_stored() : nullptr,
                                                   wanted_},
          factors_(std::move(factors)), form_(form), is_shift_settled_(is_left()) {
        if (target || given.m()) given.require_whole();
        if (target) {
            factors_ ? take_shift(is_left() ? std::conj(*target) : *target) : invert_near(*target);
        } else if (given.m()) {
            if (!factors_) invert_mass();
            transformed_.op = quotient(given.k());
        }
    }

    /// Waits.
    search_result run() {
        std::optional<measured_block> found;
        for (std::size_t width = quad; !found;) {
            try {
                found = pencil_.indices.total() <=
                                krylov_schur::capacity_for(options_.count, width) + width
                            ? in_whole_space()
                            : with_blocks_of(width);
            } catch (const basis_is_full& failure) {
                if (!transformed_.mass) throw;
                return run_in_range_of_mass(failure.columns);
            }
            if (found && may_lack_copies(found->pairs, width)) found.reset(), width *= 2;
        }
        return {*found, iterations_,
                join({pencil_.is_hermitian ? "Lanczos" : "Arnoldi",
                      transformed_.shift ? " with a shifted inverse" : ""}),
                factors_, transformed_.shift};
    }

    /// For a Hermitian pencil whose M has a rank under `bound`. It sees all finite eigenvalues,
    /// wherever the shift is. Waits.
    search_result run_in_range_of_mass(std::size_t bound) {
        const auto [basis, rank] = range_of_mass(pencil_, bound);
        require_rank(rank, options_.count);
        for (;;) {
            // Q^H M op Q = Y diag(values) Y^H;  X = op Q Y
            const dense_block images = image_of(transformed_.op, basis);
            schur_form all = schur_form::of_hermitian(
                inner_products(pencil_.ranks, basis, image_of(pencil_.m(), images))
                    .part(0, 0, rank, rank));
            all.sort(transformed_.rank);
            if (moves_shift_away(all)) continue;
            const measured_block found =
                pencil_.measure(combined(images, all.eigenvectors(options_.count)), options_.count);
            return {purified(found), iterations_, "a dense solver on the motions with mass"};
        }
    }

private:
    [[nodiscard]] bool is_left() const { return form_ == direct_form::adjoint; }

    /// A^-1 B for the A of the factors, with refinement.
    [[nodiscard]] operator_ptr quotient(const operator_ptr& b) const {
        return make_block_operator(pencil_.k()->shape(), [this, b](const auto& x, const auto& y) {
            (void)solve_by_factors(*factors_, form_, image_of(b, x), y);
        });
    }

    void invert_mass() {
        const auto method =
            pencil_.is_hermitian ? direct_method::cholesky : direct_method::automatic;
        try {
            factors_ = make_factors(*pencil_.m_stored(), {method});
        } catch (const pivot_error& failure) {
            fail<invalid_argument>(
                {"the largest eigenvalues need a mass matrix that can be inverted: ",
                 failure.what()});
        }
    }

    /// A shift that is an eigenvalue moves aside.
    void invert_near(complex_number shift) {
        constexpr int most_tries = 4;
        factors_ = nullptr;
        double step = pencil_.least_shift(shift);
        for (int tries = 1; !factors_; ++tries) {
            try {
                factors_ = make_factors(pencil_.shifted(shift), {});
            } catch (const pivot_error&) {
                if (tries == most_tries)
                    fail<invalid_argument>(
                        {"K - shift M is singular at the shift and all around it: the eigenvalue "
                         "there is defective or lost in the rounding of far larger entries, or K "
                         "and M have a null vector in common"});
                shift -= std::exchange(step, 100 * step);
            }
        }
        take_shift(shift);
    }

    void take_shift(complex_number shift) {
        transformed_.op = quotient(pencil_.m());
        transformed_.shift = shift;
        transformed_.rank = [this, shift](complex_number value) {
            return value == 0.0 ? HUGE_VAL : wanted_(shift + 1.0 / value);
        };
    }

    /// The rounding of an eigenvalue very near the shift would swamp the other wanted ones. So that
    /// moves, once, by a small share of their distance. Returns whether it has.
    bool moves_shift_away(const schur_form& ritz) {
        const double widest_range = std::pow(pencil_.type.unit_roundoff(), -0.25);
        const double farthest = 1 / std::abs(ritz.value(options_.count - 1));
        if (!transformed_.shift || std::exchange(is_shift_settled_, true) ||
            !std::isfinite(farthest) || std::abs(ritz.value(0)) * farthest < widest_range)
            return false;
        invert_near(*transformed_.shift - farthest / std::sqrt(widest_range));
        return true;
    }

    /// These two return none if they have to start again.
    std::optional<measured_block> with_blocks_of(std::size_t width) {
        krylov_schur method(transformed_, pencil_.k()->shape(), options_.count, width);
        const auto left = [&] {
            return options_.max_iterations - std::min(iterations_, options_.max_iterations);
        };
        for (excess_trend trend;; method.restart()) {
            iterations_ += method.expand(left());
            if (left() != 0 && moves_shift_away(method.ritz())) return {};
            measured_block found = pencil_.measure(method.vectors(), options_.count);
            const double excess = test_.progress_of(found.pairs).excess;
            trend.note(excess);
            if (excess <= 1 || left() == 0) return found;
            // The solves' own rounding can keep a shifted inverse from ever settling.
            if (method.is_at_rounding() || (transformed_.shift && trend.has_stalled()))
                return transformed_.shift ? purified(found) : found;
        }
    }

    /// A step of inverse iteration removes what the basis' rounding has left of far stiffer modes.
    /// It would turn a vector that is far from any eigenvector into a copy of another.
    [[nodiscard]] measured_block purified(const measured_block& found) const {
        constexpr double roughest = 1e-2;
        for (const measured_pair& pair : found.pairs)
            if (!(test_.relative_residual(pair) < roughest)) return found;
        const measured_block next =
            pencil_.measure(image_of(transformed_.op, found.x), options_.count);
        return test_.progress_of(next.pairs).excess <= 1 ? next : found;
    }

    std::optional<measured_block> in_whole_space() {
        has_seen_all_ = true;
        if (pencil_.is_hermitian)
            return pencil_.measure(vectors_of_whole_space(pencil_, options_.count, wanted_),
                                   options_.count);
        schur_form all = schur_form::of(elements_on_host(pencil_, transformed_.op));
        all.sort(transformed_.rank);
        if (moves_shift_away(all)) return {};
        // Of a repeated eigenvalue's left vectors, only some may belong to the right ones found.
        const std::size_t count = is_left() ? pencil_.rows : options_.count;
        return pencil_.measure(
            uploaded(all.eigenvectors(count), pencil_.rows, pencil_.owner(), pencil_.type), count);
    }

    /// Whether an eigenvalue has come up as often as a block can find it, and further copies would
    /// take the place of others.
    [[nodiscard]] bool may_lack_copies(std::span<const measured_pair> pairs,
                                       std::size_t width) const {
        const auto has_converged = [&](const auto& pair) { return test_.has_converged(pair); };
        if (has_seen_all_ || is_left() || !std::all_of(pairs.begin(), pairs.end(), has_converged))
            return false;
        return std::any_of(pairs.begin(), pairs.end(), [&](const measured_pair& pair) {
            const auto is_copy = [&](const auto& other) { return test_.may_be_equal(pair, other); };
            return !is_copy(pairs.back()) &&
                   std::cmp_greater_equal(std::count_if(pairs.begin(), pairs.end(), is_copy),
                                          width);
        });
    }

    const pencil& pencil_;
    const eigen_options& options_;
    pair_test test_;
    schur_form::ranking wanted_;
    transformation transformed_;
    operator_ptr factors_;
    direct_form form_;
    std::size_t iterations_ = 0;
    bool is_shift_settled_;
    bool has_seen_all_ = false;
};

} // namespace sparsecl::detail::spectral
