// What the iterative methods share: their scalars on the device, and their launches.
// The device half is kernels/solvers/method.cl.
#pragma once

#include "stopping_test.hpp"

namespace sparsecl::detail {

/// The device's solver_state_t. The host sees only the start of each copy of a method's state.
struct solver_state {
    static constexpr std::size_t history = 128;
    enum class reason : cl_uint {
        running,
        small_enough,
        breakdown,
        not_finite,
        stalled,
        crowded_out
    };
    struct alignas(256) progress {
        cl_ulong iterations = 0;
        reason stop = reason::running;
    };

    std::array<float, history> log2_residuals{};
    std::array<progress, 2> copies{};
};

/// A method improves x in restart cycles. A cycle starts from a true residual in r, and then
/// follows the method's own recurrence, with no wait for the host. The device itself stops a cycle,
/// after which further iterations change nothing.
///
/// To add a method, derive from this and write its steps in kernels/solvers/.
class method {
public:
    method(const method&) = delete;
    method& operator=(const method&) = delete;
    SPARSECL_NOINLINE virtual ~method() = default;

    // What a method may say differently of itself.

    [[nodiscard]] virtual std::size_t longest_cycle() const { return SIZE_MAX; }
    /// Whether x follows the iterations within a cycle, give or take one.
    [[nodiscard]] virtual bool keeps_x_current() const { return true; }
    /// Whether iterations that were enqueued past the end of a cycle cost nothing.
    [[nodiscard]] virtual bool stops_at_once() const { return false; }
    /// How many cycles in a row may leave the residual no lower than it has been.
    [[nodiscard]] virtual std::size_t patience() const { return 0; }
    /// What has to meet the tolerance, for the x whose true residual is in r. A method that
    /// works on the scaled residual aims at the tolerance itself, without the slack. May wait.
    [[nodiscard]] virtual double error(const residuals& now, const stopping_test& /*test*/) {
        return system.row_weights ? std::max(now.scaled, now.plain) : now.error();
    }

    /// The dots of its products, if those all have the same. True residuals then ask for them too,
    /// which spares building a program without them.
    [[nodiscard]] virtual std::optional<product_dots> usual_dots() const { return {}; }

    /// After a cycle that went badly. Returns whether there was a slower, safer way to turn to.
    virtual bool take_more_care() { return false; }

    /// Aims to take the norm of r from `norm` to `aim`. r is scaled by a power of two, so that
    /// inner products stay in range whatever the units.
    SPARSECL_DISPATCHES SPARSECL_NOINLINE void start_cycle(double norm, double aim) {
        norm_unit_ = unit_ = power_of_two_near(norm, x.type());
        norm_weights = system.norm_weights;
        scale_range(number(1 / unit_), r);
        // Below the precision the recurrence no longer says anything about the true residual.
        aim_ = std::max(aim, norm * x.type().unit_roundoff());
        state_.set_to_zero();
        begin();
    }
    /// `k` counts the cycle's iterations from 0.
    virtual void iterate(std::size_t k) = 0;
    virtual void iterate_through(std::size_t first, std::size_t end) {
        for (std::size_t k = first; k < end; ++k) iterate(k);
    }
    /// Brings x up to date.
    virtual void end_cycle(std::size_t /*iterations*/) {}

    /// Reads the progress from the device. Waits.
    SPARSECL_NOINLINE const solver_state::progress& poll() {
        if (!checks_itself_ && !stops_at_once()) check_convergence();
        state_.read(0, sizeof(seen_), &seen_);
        // Unlike devices may round differently, but all ranks must go on alike.
        if (system.ranks != nullptr) system.ranks->follow_first(&seen_, sizeof(seen_));
        return seen_.copies.at(current_);
    }
    /// The norm of r after one of the latest iterations before the last poll.
    [[nodiscard]] double residual_after(std::size_t iterations) const {
        return norm_unit_ *
               std::exp2(double{seen_.log2_residuals[iterations % solver_state::history]});
    }
    [[nodiscard]] bool was_crowded_out() const {
        return seen_.copies.at(current_).stop == solver_state::reason::crowded_out;
    }
    [[nodiscard]] double aim() const { return aim_; }

    const strided r;

protected:
    /// The first channels of `sums`, as in the kernels.
    enum channel : cl_uint { first_dot, second_dot, r_dot_r, own_channels };

    /// The channels in which a step leaves partial sums. Every launch of a step names them, since
    /// they must be all-reduced between ranks before a later step reads them.
    struct sums_to {
        cl_uint first;
        std::size_t channels;
    };
    static constexpr sums_to no_sums{0, 0};

    SPARSECL_NOINLINE method(const linear_system& given, kernel_ref file, std::size_t channels)
        : r(scratch_like(given.b)), system(given), x(given.x),
          sums(make_partials(x.owner(), x.type(), own_channels + channels)),
          program(with_state({{file}, x.type()})), partial_count(groups_for(x.owner(), r.size)),
          state_(buffer::scratch(x.owner(), tag_of<std::int32_t>, sizeof(solver_state) / 4)) {}

    /// Defines the constants of kernels/solvers/method.cl.
    [[nodiscard]] program_key with_state(program_key steps) const {
        steps.define("NORM_WEIGHTS", system.norm_weights ? 1 : 0);
        steps.define("HISTORY", solver_state::history);
        return steps.define("STATE_BYTES", sizeof(solver_state));
    }

    /// Prepares the first iteration of a cycle, from r.
    virtual void begin() = 0;

    /// Launches a kernel that starts with STEP_PARAMETERS, over n elements in so many groups. It
    /// reads no totals, so those so far can wait for a later all-reduce.
    template <class... Arguments>
    void local_step_in(std::size_t groups, std::size_t n, const char* name, sums_to filled,
                       const Arguments&... arguments) {
        kernel_call call = step_call(name, n);
        (call.pass(arguments), ...);
        call.enqueue(groups);
        current_ = 1 - current_;
        note_sums(filled, groups);
    }
    /// The same for one that reads totals.
    template <class... Arguments>
    void step_in(std::size_t groups, std::size_t n, const char* name, sums_to filled,
                 const Arguments&... arguments) {
        all_reduce();
        local_step_in(groups, n, name, filled, arguments...);
    }
    /// These two are over the elements of x.
    template <class... Arguments>
    void local_step(const char* name, sums_to filled, const Arguments&... arguments) {
        local_step_in(groups_for(x.owner(), x.size), x.size, name, filled, arguments...);
    }
    template <class... Arguments>
    void step(const char* name, sums_to filled, const Arguments&... arguments) {
        step_in(groups_for(x.owner(), x.size), x.size, name, filled, arguments...);
    }
    /// One that works on scalars alone, in a single group.
    template <class... Arguments>
    void scalar_step(const char* name, const Arguments&... arguments) {
        step_in(1, 1, name, no_sums, arguments...);
    }

    /// For channels that now hold `count` partial sums each.
    void note_sums(sums_to filled, std::size_t count) {
        if (system.ranks != nullptr) pending_.note(filled.first, filled.channels, count);
    }
    /// `meanwhile` leaves no sums, and runs while the others travel.
    void all_reduce(const collective::step& meanwhile = {}) {
        if (system.ranks != nullptr) return pending_.share(sums, *system.ranks, meanwhile);
        if (meanwhile) meanwhile();
    }
    void dot(const strided& left, const strided& right, cl_uint which) {
        partial_dot(left, right, sums, which);
        note_sums({which, 1}, groups_for(x.owner(), left.size));
    }

    /// r . r, in the norm by which the cycle stops. May overwrite `spare`.
    void measure_residual(const strided& spare, cl_uint which) {
        if (!norm_weights) return dot(r, r, which);
        multiply_elements(strided::whole(*norm_weights), r, spare);
        dot(spare, spare, which);
    }

    /// Records the residual, and stops the cycle if it is small enough.
    void check_convergence() {
        all_reduce();
        step_call("check_convergence", residual_channel).enqueue(1);
    }
    /// For a method whose iterations each end with a convergence check, so that poll() needs none.
    void set_checks_itself() { checks_itself_ = true; }

    /// to = A from
    void multiply(const strided& from, const strided& to) const {
        system.a->apply(from, to, matrix_scale);
    }
    /// The same, with the dots in the first two channels.
    void multiply(const strided& from, const strided& to, const product_dots& dots) {
        product_count_ =
            system.a->multiply_with_dots({number(matrix_scale), from, number(0), to}, dots);
        note_sums({first_dot, 2}, product_count_);
    }

    /// `from` itself if there is no preconditioner, or else M^-1 from in `to`.
    const strided& preconditioned(const strided& from, const strided& to) const {
        if (!system.m) return from;
        system.m->apply(from, to);
        return to;
    }
    [[nodiscard]] strided vector_if(bool needed) const {
        return needed ? scratch_like(x) : strided{};
    }

    /// Without a preconditioner, A's own size shows in inner products. Waits the first time.
    void scale_matrix_once(const strided& spare) {
        if (system.is_preconditioned || std::exchange(is_matrix_scaled_, true)) return;
        system.a->apply(r, spare);
        scale_matrix_by(system.norm(spare));
    }
    void scale_matrix_by(double norm) {
        if (!is_moderate(norm)) matrix_scale = 1 / power_of_two_near(norm, x.type());
    }
    /// If |z| is extreme, divides r, whose norm is about 1, and z = M^-1 r by s = |z|^(1/4).
    /// Then r . r and r . z lie equally far from 1, and both stay in range. With norm weights U,
    /// r . z falls by the ratio of the rows' norms, so s = sqrt(|z| / high) starts it near the top
    /// of the range, and U is multiplied by s. Waits.
    void balance(const strided& z) {
        const double norm = system.norm(z);
        if (is_moderate(norm)) return;
        const double high = x.type().needs_fp64() ? 0x1p400 : 0x1p50;
        const double shift = power_of_two_near(norm_weights ? std::sqrt(norm) / std::sqrt(high)
                                                            : std::sqrt(std::sqrt(norm)),
                                               x.type());
        for (const strided* vector : {&r, &z}) scale_range(number(1 / shift), *vector);
        unit_ *= shift;
        if (norm_weights)
            norm_weights = derived_weights(*norm_weights, weight_function::identity, shift);
        else
            norm_unit_ = unit_;
    }

    [[nodiscard]] scalar number(double value) const { return scalar::of(x.type(), value); }
    [[nodiscard]] scalar real(double value) const {
        return scalar::of(x.type().real_part(), value);
    }
    /// What takes a step of the cycle back to the scale of x.
    [[nodiscard]] double step_unit() const { return unit_ * matrix_scale; }

    const linear_system& system;
    const strided x;
    const buffer sums;
    program_key program;
    /// How many partial sums a channel holds after a step over the elements of r.
    std::size_t partial_count;
    /// Where the latest r . r is.
    cl_uint residual_channel = r_dot_r;
    /// The power of two by which products with A are scaled.
    double matrix_scale = 1;
    /// The system's U, in the units of this cycle.
    std::optional<buffer> norm_weights;

private:
    SPARSECL_NOINLINE kernel_call step_call(const char* name, std::size_t n) const {
        kernel_call call(x.owner(), program, name);
        call.pass(n);
        call.pass(state_);
        call.pass(current_);
        call.pass(sums);
        call.pass(size_pair{partial_count, product_count_});
        call.pass(real(aim_ / norm_unit_));
        call.pass(real(step_unit()));
        return call;
    }

    [[nodiscard]] bool is_moderate(double norm) const {
        const double bound = x.type().needs_fp64() ? 0x1p100 : 0x1p12;
        return norm < bound && norm > 1 / bound;
    }

    solver_state seen_;
    buffer state_;
    cl_uint current_ = 0;
    std::size_t product_count_ = 0;
    /// What r has been divided by, and what the norm by which the cycle stops has.
    double unit_ = 1;
    double norm_unit_ = 1;
    double aim_ = 0;
    bool is_matrix_scaled_ = false;
    bool checks_itself_ = false;

    pending_all_reduce pending_;
};

} // namespace sparsecl::detail
