// Usage: sparsecl_back_ends [Google Benchmark's options] [SET]... [MODEL:N]...
// Times the portable back end beside the device's own. benchmarks/results/portable.md has the
// method.
#include "amg_problems.hpp"

#include <sparsecl/opencl/context_state.hpp>

#include <future>
#include <iostream>

namespace bench {
namespace {

using matrix = scl::csr_matrix<double>;
using numbers = std::vector<double>;

/// `call` leaves its result in the vector that it is given.
using operation = std::function<void(scl::vector<double>&)>;
using preparation = std::function<operation(const scl::context&)>;

class comparison {
public:
    explicit comparison(const scl::context& own) : native_(own), portable_(portable_beside(own)) {}

    /// The two back ends must agree to `within`, which also checks each against the other.
    void add(const std::string& name, std::size_t rows, const preparation& prepare,
             double within = 1e-12) const {
        const auto first = std::make_shared<numbers>();
        for (const auto& [word, ctx] : {std::pair("/native", native_), {"/portable", portable_}})
            add_benchmark(name + word, "back-ends", [=, *this, on = ctx]() -> timed_call {
                native_.release_scratch(), portable_.release_scratch();
                const operation call = prepare(on);
                const auto x = std::make_shared<scl::vector<double>>(on, rows);
                call(*x);
                if (first->empty())
                    *first = x->to_host();
                else
                    require(relative_distance(x->to_host(), std::exchange(*first, {})) <= within,
                            "the back ends disagree");
                return {[=] { call(*x); }, [=] { on.finish(); }};
            });
    }

private:
    static scl::context portable_beside(const scl::context& own) {
        using namespace scl::detail;
        const device_tuning plain =
            tunings_for(traits_of(own.device()), {"gpu", back_end::portable}).front();
        return access::wrap<scl::context>(
            std::make_shared<context_state>(own.device(), plain, disk_cache::from_environment()));
    }

    scl::context native_;
    scl::context portable_;
};

/// `make(a, b)` gives the operation.
template <class Make>
preparation on_matrix(const named_matrix& named, Make make) {
    return [=](const scl::context& ctx) -> operation {
        return make(std::make_shared<const matrix>(ctx, *named.matrix),
                    scl::vector(ctx, random_vector<double>(named.matrix->rows)).view());
    };
}

/// For an operation that makes something. Only its first call, which is not timed, goes on to `use`
/// it.
template <class Make, class Use>
operation checked_once(Make make, Use use) {
    return [=, is_first = true](auto& x) mutable {
        const auto made = make();
        if (std::exchange(is_first, false)) use(made, x);
    };
}

void add_products(const comparison& both, const named_matrix& named) {
    const auto add = [&](const char* name, auto make) {
        both.add(name + named.name, named.matrix->rows, on_matrix(named, make));
    };
    const bool is_for_all = named.set == "other";
    if (is_for_all || named.set == "large") {
        add("spmv/", [](auto a, auto b) {
            return [b, fast = std::make_shared<scl::optimized_matrix<double>>(scl::optimize(*a))](
                       auto& y) { scl::multiply(*fast, b, y); };
        });
        add("spmv-csr/", [](auto a, auto b) { return [=](auto& y) { scl::multiply(*a, b, y); }; });
    }
    if (is_for_all || named.set == "product")
        add("spgemm/", [](auto a, auto b) {
            return checked_once([=] { return scl::multiply(*a, *a); },
                                [=](const matrix& c, auto& y) { scl::multiply(c, b, y); });
        });
    if (is_for_all || named.set == "solve") {
        add("trsv/", [](auto a, auto b) {
            return [b, l = scl::triangular_solver(*a, scl::triangle::lower)](auto& x) {
                l.solve(b, x);
            };
        });
        add("trsv-analysis/", [](auto a, auto b) {
            return checked_once([=] { return scl::triangular_solver(*a, scl::triangle::lower); },
                                [=](const auto& l, auto& x) { l.solve(b, x); });
        });
        add("ilu0/", [](auto a, auto b) {
            const auto m = std::make_shared<scl::ilu0<double>>(*a);
            return checked_once([=] { return m->refresh(*a), m; },
                                [=](const auto& factors, auto& x) { (*factors)(b, x); });
        });
    }
}

template <class Factors>
void add_direct(const comparison& both, const std::string& model) {
    const scl::model_options kind{.symmetric_values = std::same_as<Factors, scl::cholesky<double>>};
    const named_matrix named{
        model, "",
        std::make_shared<scl::host_csr<double>>(scl::model_problem<double>(model, kind))};
    const auto add = [&](const char* name, auto make) {
        both.add(name + model, named.matrix->rows, on_matrix(named, make), 1e-9);
    };
    add("direct-factorise/", [](auto a, auto b) {
        const auto f = std::make_shared<Factors>(*a);
        return checked_once([=] { return f->refresh(*a), f; },
                            [=](const auto& factors, auto& x) { factors->solve(b, x); });
    });
    add("direct-solve/",
        [](auto a, auto b) { return [b, f = Factors(*a)](auto& x) { f.solve(b, x); }; });
}

void add_multigrid(const comparison& both, const std::string& name,
                   const std::shared_future<amg_problem>& made) {
    const auto prepare = [made](const scl::context& ctx) -> operation {
        const amg_problem& host = made.get();
        const auto a = std::make_shared<const matrix>(ctx, host.a);
        const auto fast = std::make_shared<scl::optimized_matrix<double>>(scl::optimize(*a));
        const auto b = scl::vector(ctx, host.b).view();
        std::shared_ptr<scl::dense_matrix<double>> modes;
        if (host.coordinates.rows != 0)
            modes = std::make_shared<scl::dense_matrix<double>>(
                scl::rigid_body_modes(scl::dense_matrix(ctx, host.coordinates)));
        return [=](auto& x) {
            const auto m = modes ? scl::amg(*a, *modes, {.block_size = 3}) : scl::amg(*a);
            require(scl::cg(*fast, b, x, m, {.warm_start = false}).converged(), "no convergence");
        };
    };
    both.add("amg/" + name, made.get().a.rows, prepare, 1e-4);
}

} // namespace
} // namespace bench

int main(int argc, char** argv) try {
    using namespace bench;
    const scl::context ctx = start_run(argc, argv);
    std::vector<std::string> words(argv + 1, argv + argc);
    if (words.empty()) words = {"large", "product", "solve", "amg", "direct"};
    const bool has_direct = std::erase(words, "direct") != 0;

    std::vector<std::pair<std::string, std::shared_future<amg_problem>>> systems;
    if (std::erase(words, "amg") != 0)
        for (const auto& [name, make] : amg_problems(scl::context(ctx.device())))
            systems.emplace_back(name, std::async(std::launch::async, make));
    const comparison both(ctx);
    for (const named_matrix& named : load(words)) add_products(both, named);
    for (const auto& [name, made] : systems) add_multigrid(both, name, made);
    if (has_direct) {
        for (const char* model : {"poisson3d:64", "poisson2d:1000", "fem3dof:28"})
            add_direct<scl::cholesky<double>>(both, model);
        add_direct<scl::lu<double>>(both, "box27:40");
    }
    return finish_run();
} catch (const std::exception& failure) {
    std::cerr << failure.what() << '\n';
    return 2;
}
