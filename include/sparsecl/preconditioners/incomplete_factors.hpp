// What the incomplete factorisations share: L and U in one matrix, and the solves with them.
#pragma once

#include "../operations/triangular/factorisation.hpp"
#include "../operations/triangular/solver.hpp"
#include "arrangement.hpp"
#include "preconditioner_base.hpp"

#include <functional>

namespace sparsecl {

struct factor_options {
    /// Before the factorisation, each diagonal element grows by this share of itself. One that is
    /// zero becomes this share of its row's largest magnitude.
    double shift = 0;
    /// Factorises in multicolour_order(). The solves then have few levels, but precondition less
    /// well.
    bool multicolour = false;
    /// If not 0, each solve is replaced by so many Jacobi sweeps, which only approximate it.
    std::size_t sweeps = 0;
};

namespace detail {

class incomplete_factors {
public:
    /// Makes factors with a pattern of their own, or calls its second argument with a row that
    /// fails.
    using host_method =
        std::function<csr_arrays(const csr_arrays&, const std::function<void(std::size_t)>&)>;

    /// Without a `method`, the factors have the changed pattern, and are computed on the device.
    incomplete_factors(const csr_pattern& a, const char* name, const factor_options& options,
                       pattern_changes changes, host_method method = {})
        : options_(checked(options)), pivots_(pivots_for(name, changes.mirrors_lower)),
          block_rows_(changes.block_rows), arranged_(a, completed(changes)),
          on_host_(std::move(method)) {
        if (on_host_) return;
        const trsv::ordered_nodes lower(arranged_.pattern(), {.block_rows = block_rows_});
        on_device_ = std::make_shared<trsv::factorisation>(lower);
        lay_out(lower.pattern, options.sweeps == 0 ? &lower : nullptr);
    }

    void load(const sparse_storage& a) {
        const csr_arrays given{arranged_.pattern(), arranged_.values_of(a, options_.shift)};
        if (on_device_) {
            on_device_->factorise(given.values);
            factors = given;
        } else {
            factors = on_host_(given, [&](std::size_t row) { pivots_.fail(row, arranged_.order); });
            lay_out(factors.pattern, nullptr);
        }
        const row_reader rows = factors.reader();
        lower_.load(rows, {});
        upper_.load(rows, pivots_);
    }

    void apply(const strided& r, const strided& z) const {
        lower_.solve(r, z, options_.sweeps);
        upper_.solve(z, z, options_.sweeps);
    }

    csr_arrays factors;

private:
    static factor_options checked(const factor_options& options) {
        if (!(options.shift >= 0 && std::isfinite(options.shift)))
            fail<invalid_argument>({"the shift must be finite, and 0 or more"});
        return options;
    }

    /// A pivot that fails spoils those after it, so the first is the one to name.
    static trsv::pivot_rule pivots_for(const char* name, bool is_cholesky) {
        return {.who = name,
                .advice = is_cholesky ? "elimination left it not positive, or not finite. If the "
                                        "matrix is positive definite, try a shift"
                                      : "elimination left it zero or not finite. Try a shift",
                .needs_positive = is_cholesky};
    }

    [[nodiscard]] pattern_changes completed(pattern_changes changes) const {
        changes.multicolour = options_.multicolour;
        changes.adds_diagonal = true;
        return changes;
    }

    void lay_out(const csr_pattern& pattern, const trsv::ordered_nodes* lower) {
        trsv::triangle_shape shape{.block_rows = block_rows_, .has_levels = options_.sweeps == 0};
        lower_ = trsv::solver(lower != nullptr ? *lower : trsv::ordered_nodes(pattern, shape),
                              arranged_.order);
        shape.is_upper = true;
        upper_ = trsv::solver({pattern, shape}, arranged_.order);
    }

    factor_options options_;
    trsv::pivot_rule pivots_;
    std::size_t block_rows_;
    arrangement arranged_;
    host_method on_host_;
    std::shared_ptr<const trsv::factorisation> on_device_;
    trsv::solver lower_;
    trsv::solver upper_;
};

template <class Value, class Index>
class factors_base : public preconditioner_base<incomplete_factors, Value, Index> {
public:
    /// A copy of L and U in one matrix, without L's diagonal of ones. With `multicolour` they are
    /// the factors of the permuted matrix.
    [[nodiscard]] csr_matrix<Value, Index> factors() const {
        const csr_arrays& own = this->inside().factors;
        return result_like<csr_matrix<Value, Index>>({own.pattern, own.values.clone()});
    }

protected:
    using factors_base::preconditioner_base::preconditioner_base;
};

} // namespace detail
} // namespace sparsecl
