// Solves a system in double precision on a device that has none, by iterative refinement (Moler,
// "Iterative refinement in floating point", 1967):
//
//     r = b - A x  in pairs of floats;   A d = r  in float;   x += d  in pairs
#pragma once

#include "paired_matrix.hpp"
#include "solver_chain.hpp"

namespace sparsecl::detail {

/// The inside of such a linear_solver. It takes only vectors in host memory.
class paired_solver final : public system_solver {
public:
    /// Waits.
    paired_solver(const context& ctx, const host_matrix_view& a, const given_data& data,
                  const settings& given, const solve_options& options)
        : type_(a.values.type), a_(new_shared<paired_matrix>(ctx, a)),
          rough_(*a_->high, data, given, options), loses_a_part_(loses_a_part(*a_->high)) {}

    [[nodiscard]] operator_shape shape() const override {
        operator_shape own = rough_.shape();
        own.value = type_;
        return own;
    }
    [[nodiscard]] std::string method() const override { return rough_.method(); }
    [[nodiscard]] operator_ptr copy() const override { return new_shared<paired_solver>(*this); }

    [[nodiscard]] operator_ptr with_values(const host_matrix_view& a) const override {
        const auto next = new_shared<paired_solver>(*this);
        next->a_ = new_shared<paired_matrix>(*shape().owner, a);
        next->rough_ = static_cast<const solver_chain&>(*rough_.refreshed(*next->a_->high));
        next->loses_a_part_ = loses_a_part(*next->a_->high);
        return next;
    }

    [[nodiscard]] solve_report solve(const strided& /*b*/, const strided& /*x*/) const override {
        refuse_device_memory();
    }
    [[nodiscard]] std::vector<solve_report> solve(const dense_block& /*b*/,
                                                  const dense_block& /*x*/) const override {
        refuse_device_memory();
    }

    [[nodiscard]] std::vector<solve_report> solve(std::size_t columns, const host_values& b,
                                                  const host_values& guess,
                                                  void* x) const override {
        const operator_shape own = shape();
        std::vector<solve_report> reports;
        for (const solve_options& options : options_by_column(rough_.options(), columns)) {
            const std::size_t j = reports.size();
            reports.push_back(
                solve_column(b.part(j * own.cols, own.cols), guess.part(j * own.rows, own.rows),
                             static_cast<std::byte*>(x) + j * own.rows * type_.bytes, options));
        }
        return reports;
    }

private:
    /// Whether the links that hold some part all but vanish from the diagonal in float. No
    /// correction can then find that part's level, and no residual shows it.
    static bool loses_a_part(const sparse_storage& high) {
        return high.pattern.rows == high.pattern.cols && has_floating_part(high.arrays());
    }

    /// The iterate of one solve, which starts as zero.
    struct refinement {
        refinement(const paired_matrix& matrix, buffer right_side, std::size_t unknowns)
            : a(matrix), b(std::move(right_side)),
              x(buffer::scratch(b.owner(), b.type(), 2 * unknowns)),
              r(strided::whole(buffer::scratch(b.owner(), b.type(), b.size() / 2))) {
            x.set_to_zero();
            b_norms = a.residual(b, x, r);
            if (b_norms.plain != 0) now = {1, 1};
        }

        /// Takes `next` if its error is below `bound`, and returns whether it did.
        bool move_to(const buffer& next, double bound) {
            const strided next_r = scratch_like(r);
            const residuals norms = a.residual(b, next, next_r);
            const residuals found{norms.plain / b_norms.plain, norms.scaled / b_norms.scaled};
            if (!(found.error() < bound)) return false;
            x = next, r = next_r, now = found;
            ++moves;
            return true;
        }

        const paired_matrix& a;
        buffer b;
        buffer x;
        strided r;
        residuals b_norms;
        residuals now;
        std::size_t moves = 0;
    };

    /// `x` keeps the guess unless a better one is found.
    [[nodiscard]] solve_report solve_column(const host_values& b, const host_values& guess, void* x,
                                            const solve_options& options) const {
        const paired_matrix::exponents scale = a_->exponents_for(b);
        refinement run(*a_, a_->to_pairs(b, scale.b), guess.size);
        const double wanted = std::max(
            options.tolerance, std::ldexp(options.absolute_tolerance, scale.b) / run.b_norms.plain);

        // A finite guess that is worse than none may be too large for a float.
        const bool is_warm = options.warm_start && guess.data != nullptr && run.b_norms.plain != 0;
        const bool has_bad_guess = is_warm && !is_finite(guess);
        const bool takes_guess =
            is_warm && !has_bad_guess && run.move_to(a_->to_pairs(guess, scale.x), 1);

        solve_report report{.history = {run.now.plain}, .method = method()};
        if (has_bad_guess || !std::isfinite(run.b_norms.plain)) {
            report.status = solve_status::not_finite;
            report.advice = "the input holds NaN or infinity; check A, b and the guess";
            if (guess.data == nullptr)
                std::fill_n(static_cast<std::byte*>(x), guess.size * type_.bytes, std::byte{});
        } else {
            refine(run, options, wanted, report);
            if (!takes_guess || run.moves > 1)
                a_->from_pairs(run.x, scale.x, static_cast<double*>(x));
        }
        if (loses_a_part_ && report.converged() && run.b_norms.plain != 0) {
            report.status = solve_status::stagnation;
            report.advice = "the device has no double precision, and some unknowns hang on links "
                            "that are too weak for float, so they may be wrong whatever the "
                            "residual; strengthen those links, or take another device";
        }
        report.residual = run.now.plain;
        report.scaled_residual = run.now.scaled;
        report.backward_error = a_->backward_error(run.b, run.x, run.r);
        if (!options.record_history) report.history = {};
        return report;
    }

    static bool is_finite(const host_values& v) {
        const std::span<const double> all = v.reals();
        return std::all_of(all.begin(), all.end(), [](double each) { return std::isfinite(each); });
    }

    /// Goes on while each step at least halves the error. A guess may meet the tolerance and yet be
    /// far from x, so with factors at hand there is at least one step.
    void refine(refinement& run, const solve_options& options, double wanted,
                solve_report& report) const {
        const strided d =
            strided::whole(buffer::scratch(run.x.owner(), run.x.type(), run.x.size() / 2));
        // What float is thought to reach on this matrix.
        double reach = usual_tolerance(d.type());
        bool owes_step = rough_.has_factors() && run.now.error() != 0;
        while (std::exchange(owes_step, false) || run.now.error() > wanted) {
            const residuals before = run.now;
            solve_options step = options;
            step.tolerance = std::max(reach, std::min(wanted / before.error(), 1.0) / 2);
            step.absolute_tolerance = 0;
            step.max_iterations -= report.iterations;
            step.record_history = true;
            if (options.monitor)
                step.monitor = [&](std::size_t iterations, double residual) {
                    return options.monitor(report.iterations + iterations, residual * before.plain);
                };
            const solve_report rough = rough_.solve_roughly(run.r, d, step);
            report.iterations += rough.iterations;
            report.method = rough.method;
            for (std::size_t k = 1; k < rough.history.size(); ++k)
                report.history.push_back(rough.history[k] * before.plain);

            run.move_to(a_->corrected(run.x, d), std::max(before.error(), wanted));
            const double gain = run.now.error() / before.error();
            const bool is_cut_short = rough.status == solve_status::stopped ||
                                      report.iterations >= options.max_iterations;
            if (run.now.error() > wanted && (is_cut_short || gain > 0.5))
                return explain(rough, is_cut_short, report);
            if (!rough.converged()) reach = std::clamp(2 * gain, reach, 0.25);
        }
    }

    /// Of a refinement whose last step was `rough`.
    void explain(const solve_report& rough, bool is_cut_short, solve_report& report) const {
        report.status = !rough.converged() ? rough.status
                        : is_cut_short     ? solve_status::iteration_limit
                                           : solve_status::stagnation;
        report.advice = rough.advice;
        if (rough.converged() && is_cut_short)
            report.advice = "the iterations ran out; raise `max-iterations`";
        else if (report.status == solve_status::stagnation)
            report.advice =
                join({"the device has no double precision, and in float A is too near to "
                      "singular for a smaller residual; loosen `tol`, or take another device",
                      rough.advice.empty() ? "" : ". In float, ", rough.advice});
    }

    [[noreturn]] void refuse_device_memory() const {
        fail<invalid_argument>({shape().owner->device().name,
                                " has no double precision, so b and x must be in host memory"});
    }

    void compute(const dense_block& /*b*/, const dense_block& /*x*/) const override {
        refuse_device_memory();
    }

    type_tag type_;
    std::shared_ptr<const paired_matrix> a_;
    solver_chain rough_;
    bool loses_a_part_;
};

} // namespace sparsecl::detail
