// Fails each allocation, build and command of an operation in turn.
#include "shim/shim.hpp"
#include "support/formats.hpp"
#include "support/systems.hpp"

namespace {

using numbers = std::vector<double>;
/// Reads a result, once the fault is over.
using reading = std::function<numbers()>;

template <class Matrix>
numbers flattened(const Matrix& a) {
    const scl::host_csr<double> host = a.to_host();
    numbers all = host.values;
    all.insert(all.end(), host.row_offsets.begin(), host.row_offsets.end());
    all.insert(all.end(), host.columns.begin(), host.columns.end());
    return all;
}

struct operands {
    explicit operands(const scl::context& ctx)
        : a(ctx, scl::model_problem<double>("mesh3d:150")),
          b(ctx, test::random(1).values<double>(a.rows())), x(ctx, a.rows()) {}

    template <class Preconditioner>
    numbers applied(const Preconditioner& m) {
        m(b, x);
        return x.to_host();
    }
    [[nodiscard]] std::vector<numbers> inputs() const { return {flattened(a), b.to_host()}; }

    scl::csr_matrix<double> a;
    scl::vector<double> b;
    scl::vector<double> x;
};

template <class Matrix>
reading read_matrix(Matrix a) {
    return [kept = std::make_shared<Matrix>(std::move(a))] { return flattened(*kept); };
}

/// Returns whether the fault struck, in which case its error must have come through.
template <class Work>
bool is_stopped(shim::call kind, std::size_t spared, Work work) {
    const shim::fault fault(kind, spared);
    try {
        work();
    } catch (const scl::out_of_memory&) {
        REQUIRE(kind == shim::call::allocation);
        return fault.has_struck;
    } catch (const scl::build_error&) {
        REQUIRE(kind == shim::call::build);
        return fault.has_struck;
    } catch (const scl::device_error&) {
        REQUIRE(kind == shim::call::enqueue);
        return fault.has_struck;
    }
    REQUIRE_FALSE(fault.has_struck);
    return false;
}

/// A refresh needs no program that the first set-up did not.
template <class Operands>
constexpr bool has_built_all = !std::same_as<Operands, operands>;

/// After each failure the inputs are whole, and a second try on them gives the usual bits.
template <class Operands = operands>
void fail_each_call(const std::function<reading(std::type_identity_t<Operands>&)>& work) {
    const numbers expected = [&] {
        Operands untroubled(test::context());
        return work(untroubled)();
    }();
    const shim::holdings at_start = shim::held();
    {
        const scl::context ctx(test::context().device());
        {
            Operands given(ctx);
            const auto inputs = given.inputs();
            // What was built stays built, so each try gets one program further.
            std::size_t spared = 0;
            for (; is_stopped(shim::call::build, spared, [&] { work(given); }); spared = 1)
                REQUIRE(given.inputs() == inputs);
            CHECK((spared > 0 || has_built_all<Operands>));
            REQUIRE(work(given)() == expected);
        }
        ctx.release_scratch();
        const std::size_t kept_buffers = shim::held().buffers;

        for (const shim::call kind : {shim::call::allocation, shim::call::enqueue}) {
            std::size_t spared = 0;
            for (;; ++spared) {
                INFO("call " << spared << " of kind " << static_cast<int>(kind));
                ctx.release_scratch();
                REQUIRE(shim::held().buffers == kept_buffers);
                Operands given(ctx);
                const auto inputs = given.inputs();
                ctx.release_scratch();
                if (!is_stopped(kind, spared, [&] { work(given); })) break;
                REQUIRE(given.inputs() == inputs);
                REQUIRE(work(given)() == expected);
            }
            CHECK(spared > 0);
        }
    }
    CHECK(shim::held().handles == at_start.handles);
}

const scl::amg_options few_levels{.coarsest_rows = 40};

/// The preconditioner is an input too: a refresh that fails leaves it as it was.
template <class Preconditioner>
struct changed_system : operands {
    explicit changed_system(const scl::context& ctx) : operands(ctx), m(made_from(a)) {
        scl::scale_rows(scl::vector(ctx, numbers(a.rows(), 2.0)), a);
    }
    static Preconditioner made_from(const scl::csr_matrix<double>& matrix) {
        if constexpr (std::same_as<Preconditioner, scl::amg<double>>)
            return scl::amg(matrix, few_levels);
        else
            return Preconditioner(matrix);
    }
    std::vector<numbers> inputs() { return {flattened(a), applied(m)}; }

    Preconditioner m;
};

} // namespace

TEST_CASE("a conversion survives each fault", "[faults]") {
    fail_each_call([](operands& o) { return read_matrix(scl::hyb_matrix(o.a)); });
    fail_each_call([](operands& o) { return read_matrix(scl::bsr_matrix(o.a, 2)); });
    // The model would leave so small a matrix in CSR. Trials make and run every layout.
    fail_each_call(
        [](operands& o) { return read_matrix(scl::optimize(o.a, {.timed_trials = true})); });
}

TEST_CASE("a change that fails halfway leaves no stale transpose", "[faults]") {
    operands o(test::context());
    const auto doubled = scl::add(1, o.a, 1, o.a);
    const auto times_transpose = [&](const auto& a) {
        scl::multiply(scl::transposed(a), o.b, o.x);
        return o.x.to_host();
    };
    std::size_t spared = 0;
    for (;; ++spared) {
        scl::hyb_matrix a(o.a, 3);
        times_transpose(a);
        if (!is_stopped(shim::call::enqueue, spared, [&] { a.refresh(doubled); })) break;
        CHECK(times_transpose(a) == times_transpose(scl::csr_matrix(a)));
    }
    CHECK(spared > 1);
}

TEST_CASE("a product survives each fault", "[faults]") {
    fail_each_call([](operands& o) { return read_matrix(scl::multiply(o.a, o.a)); });
    fail_each_call([](operands& o) -> reading {
        scl::multiply(scl::transposed(o.a), o.b, o.x);
        return [&] { return o.x.to_host(); };
    });
}

TEST_CASE("a factorisation survives each fault", "[faults]") {
    fail_each_call(
        [](operands& o) -> reading { return [&o, m = scl::ilu0(o.a)] { return o.applied(m); }; });
    fail_each_call(
        [](operands& o) -> reading { return [&o, m = scl::lu(o.a)] { return o.applied(m); }; });
}

TEST_CASE("an AMG set-up survives each fault", "[faults]") {
    fail_each_call([](operands& o) -> reading {
        const scl::amg m(o.a, few_levels);
        REQUIRE(m.summary().levels.size() > 1);
        return [&o, m] { return o.applied(m); };
    });
}

TEMPLATE_TEST_CASE("a refresh survives each fault", "[faults]", scl::ilu0<double>, scl::amg<double>,
                   scl::lu<double>) {
    using system = changed_system<TestType>;
    fail_each_call<system>([](system& s) -> reading {
        s.m.refresh(s.a);
        return [&] { return s.applied(s.m); };
    });
}

TEST_CASE("a solve survives each fault", "[faults]") {
    const scl::solve_options options{.tolerance = 1e-3, .warm_start = false};
    const auto solved = [](operands& o, const scl::solve_report& report) -> reading {
        REQUIRE(report.converged());
        return [&] { return o.x.to_host(); };
    };
    fail_each_call([&](operands& o) -> reading {
        return solved(o, scl::cg(o.a, o.b, o.x, scl::jacobi(o.a), options));
    });
    fail_each_call([&](operands& o) -> reading {
        return solved(o, scl::gmres(o.a, o.b, o.x, scl::ilu0(o.a), options));
    });
}

TEST_CASE("the pool gives memory back before it reports none", "[faults]") {
    constexpr std::size_t n = 100'000;
    const scl::context ctx(test::context().device());
    const bool is_late = GENERATE(false, true);
    const shim::scoped_limits limits(
        {.memory_bytes = shim::held().bytes + 3 * n * sizeof(float), .allocates_late = is_late});

    scl::detail::buffer::scratch(ctx, scl::detail::tag_of<float>, 2 * n);
    const scl::vector<float> x(ctx, std::vector(2 * n, 1.0F));
    CHECK_REFUSED(scl::out_of_memory, "out of device memory", x.clone());
    CHECK(scl::norm1(x) == 2 * n);
}
