// A matrix and vectors in double precision, held as pairs of floats on a device that has no double.
// The device half is kernels/automatic/pairs.cl.
#pragma once

#include "../formats/csr_matrix.hpp"
#include "../formats/row_lanes.hpp"
#include "../solvers/stopping_test.hpp"
#include "host_operands.hpp"

#include SPARSECL_KERNELS(automatic/pairs.cl)

namespace sparsecl::detail {

/// Numbers are scaled by a power of two as they are split, which brings them within float's range.
class paired_matrix {
public:
    /// Throws overflow_error if no one scale suits all rows. Waits.
    paired_matrix(const context& ctx, const host_matrix_view& a)
        : parts_(a.values.type.is_complex() ? 2 : 1), row_sizes_(a.pattern.rows) {
        const std::span<const double> reals = a.values.reals();
        double smallest = HUGE_VAL;
        double largest = 0;
        for (std::size_t i = 0; i < a.pattern.rows; ++i) {
            for (std::size_t k = a.pattern.row_start(i); k < a.pattern.row_start(i + 1); ++k)
                row_sizes_[i] += a.values.magnitude(k);
            if (row_sizes_[i] == 0 || !std::isfinite(row_sizes_[i])) continue;
            smallest = std::min(smallest, row_sizes_[i]);
            largest = std::max(largest, row_sizes_[i]);
        }
        // This keeps the low floats, and residuals of 2^-40, above the smallest normal number.
        constexpr double widest_spread = 0x1p140;
        if (largest / smallest > widest_spread)
            fail<overflow_error>({ctx.device().name,
                                  " has no double precision, and the rows' sizes "
                                  "differ by more than 1e42, which float cannot hold; scale them"});
        exponent_ = largest == 0 ? 0 : -(std::ilogb(smallest) + std::ilogb(largest)) / 2;
        norm_ = std::ldexp(largest, exponent_);

        std::vector<float> highs(reals.size());
        std::vector<float> lows(reals.size());
        for (std::size_t k = 0; k < reals.size(); ++k)
            split(reals[k], exponent_, highs[k], lows[k]);
        const type_tag single = a.values.type.in_single_precision();
        high = new_shared<csr_storage>(a.pattern.uploaded(ctx, single, highs.data()));
        lows_ = buffer::from_host(ctx, single, a.values.size, lows.data());
        weights_ = row_scales_of(*high).weights;
    }

    /// The matrix rounded to single precision.
    std::shared_ptr<const csr_storage> high;

    /// The powers of two for a right side and its x, with which x is about 1 or more.
    struct exponents {
        int b;
        int x;
    };

    [[nodiscard]] exponents exponents_for(const host_values& b) const {
        int highest = INT_MIN;
        for (std::size_t i = 0; i < b.size; ++i) {
            const double size = b.magnitude(i);
            if (size == 0 || !std::isfinite(size)) continue;
            const int row = std::isnormal(row_sizes_[i]) ? std::ilogb(row_sizes_[i]) : -exponent_;
            highest = std::max(highest, std::ilogb(size) - row);
        }
        const int of_x = highest == INT_MIN ? 0 : -highest;
        return {of_x + exponent_, of_x};
    }

    /// Each element's high parts, and then its low ones. Waits.
    [[nodiscard]] buffer to_pairs(const host_values& v, int exponent) const {
        const std::span<const double> reals = v.reals();
        std::vector<float> all(2 * reals.size());
        for (std::size_t k = 0; k < reals.size(); ++k)
            split(reals[k], exponent, all[high_place(k)], all[high_place(k) + parts_]);
        buffer pairs = buffer::scratch(lows_.owner(), lows_.type(), 2 * v.size);
        pairs.write(0, pairs.bytes(), all.data());
        return pairs;
    }

    /// Waits.
    void from_pairs(const buffer& pairs, int exponent, double* reals) const {
        std::vector<float> all(pairs.size() * parts_);
        pairs.read(0, pairs.bytes(), all.data());
        for (std::size_t k = 0; k < all.size() / 2; ++k)
            reals[k] =
                std::ldexp(double{all[high_place(k)]} + all[high_place(k) + parts_], -exponent);
    }

    /// Leaves b - A x in r, and returns the norms of that and of W times it. Waits.
    [[nodiscard]] residuals residual(const buffer& b, const buffer& x, const strided& r) const {
        const strided sizes = scratch_like(r);
        for_each_row(high->arrays(), kernels::pairs, "find_residual", lows_, b, x, r.storage,
                     sizes.storage);
        const double plain = euclidean_norm(sizes);
        weigh(weights_, sizes);
        return {plain, euclidean_norm(sizes)};
    }

    /// x + d, in pairs.
    [[nodiscard]] buffer corrected(const buffer& x, const strided& d) const {
        buffer next = buffer::scratch(x.owner(), x.type(), x.size());
        map(x.owner(), high->arrays().program(kernels::pairs), "add_correction", d.size, x,
            d.storage, next);
        return next;
    }

    /// |r| / (|A| |x| + |b|) in the infinity norm. Waits.
    [[nodiscard]] double backward_error(const buffer& b, const buffer& x, const strided& r) const {
        const auto largest = [](const strided& v) {
            return reduce_magnitudes(v, reduction::maximum);
        };
        const double size = largest(r);
        return size == 0 ? 0
                         : size / (norm_ * largest(strided::whole(x)) + largest(strided::whole(b)));
    }

private:
    static void split(double value, int exponent, float& high_part, float& low_part) {
        const double scaled = std::ldexp(value, exponent);
        constexpr double most = std::numeric_limits<float>::max();
        high_part = std::abs(scaled) > most ? HUGE_VALF : static_cast<float>(scaled);
        low_part = std::isfinite(high_part) ? static_cast<float>(scaled - high_part) : 0;
    }

    [[nodiscard]] std::size_t high_place(std::size_t k) const { return k + k / parts_ * parts_; }

    /// The real numbers in a value.
    std::size_t parts_;
    /// The sums of the rows' magnitudes, as they were given.
    std::vector<double> row_sizes_;
    int exponent_ = 0;
    double norm_ = 0;
    buffer lows_;
    buffer weights_;
};

} // namespace sparsecl::detail
