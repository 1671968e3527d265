// Triangular solves: every variant, format and schedule, awkward shapes and values, real matrices.
#include "shim/shim.hpp"
#include "support/triangles.hpp"

#include <future>

using scl::diagonal;
using scl::triangle;

namespace {

using host = scl::host_csr<double>;

/// The largest componentwise backward error, over the rows in which all is finite.
template <class Value, class Index>
double backward_error(const scl::host_csr<Value, Index>& a, triangle part, diagonal kind,
                      const std::vector<Value>& b, const std::vector<Value>& x) {
    using wide = std::complex<long double>;
    long double worst = 0;
    for (std::size_t i = 0, k = 0; i < a.rows; ++i) {
        wide residual = wide(b[i]) - (kind == diagonal::unit ? wide(x[i]) : wide());
        long double size = std::abs(b[i]) + std::abs(residual) + 1e-290L;
        long double others = 0;
        for (const Index column : test::columns_of(a, i)) {
            const auto j = static_cast<std::size_t>(column);
            const wide term = wide(a.values[k++]) * wide(x[j]);
            if (j == i ? kind == diagonal::unit : (j < i) != (part == triangle::lower)) continue;
            residual -= term;
            size += std::abs(term);
            if (j != i) others += std::abs(term);
        }
        if (!(others < 1e290L)) continue;
        const long double error = std::abs(residual) / size;
        if (!(error <= worst)) worst = std::isnan(error) ? 1 : error;
    }
    return static_cast<double>(worst);
}

template <class Matrix, class Value, class Index>
void check_solve(const Matrix& a, const scl::host_csr<Value, Index>& same, triangle part,
                 diagonal kind) {
    INFO(same.rows << " rows, part " << static_cast<int>(part) << ", diagonal "
                   << static_cast<int>(kind));
    const std::vector<Value> b = test::random(3).values<Value>(same.rows);
    scl::vector<Value> x(a.context(), std::vector(same.rows, test::poison<Value>()));
    scl::triangular_solver(a, part, kind).solve(scl::vector(a.context(), b), x);
    CHECK(backward_error(same, part, kind, b, x.to_host()) < 16 * test::rounding<Value>());
    scl::vector<Value> in_place(a.context(), b);
    scl::solve_triangular(a, part, kind, in_place, in_place);
    // With a unit diagonal, the x of a stiffness matrix overflows.
    const auto is_nan = [](Value v) {
        return std::isnan(std::real(v)) || std::isnan(std::imag(v));
    };
    CHECK(std::ranges::equal(in_place.to_host(), x.to_host(), [&](Value left, Value right) {
        return left == right || (is_nan(left) && is_nan(right));
    }));
}

void check_both_triangles(const host& a) {
    const scl::csr_matrix on_device(test::context(), a);
    test::in_each_schedule([&] {
        for (const triangle part : {triangle::lower, triangle::upper})
            check_solve(on_device, a, part, diagonal::stored);
    });
}

template <class Value, class Index>
void check_every_variant(const scl::host_csr<Value, Index>& a) {
    const scl::csr_matrix on_device(test::context(), a);
    const auto turned = test::from_eigen<Value, Index>(test::eigen(a).transpose());
    const auto conjugated = test::from_eigen<Value, Index>(test::eigen(a).adjoint());
    test::in_each_schedule([&] {
        for (const triangle part : {triangle::lower, triangle::upper})
            for (const diagonal kind : {diagonal::stored, diagonal::unit}) {
                check_solve(on_device, a, part, kind);
                check_solve(scl::transposed(on_device), turned, part, kind);
                check_solve(scl::adjoint(on_device), conjugated, part, kind);
            }
    });
}

std::vector<double> solved(const scl::triangular_solver<double>& solver,
                           const std::vector<double>& b) {
    scl::vector<double> x(test::context(), b);
    solver.solve(x, x);
    return x.to_host();
}

host chain(std::size_t n) {
    return test::symmetric_pattern(n, [&](auto add) {
        for (std::size_t i = 1; i < n; ++i) add(i, i - 1);
    });
}

} // namespace

TEMPLATE_LIST_TEST_CASE("triangles are solved in every variant and type", "[triangles][small]",
                        test::solver_types) {
    using value = typename TestType::value;
    using index = typename TestType::index;
    const auto a = test::dominant(test::uneven<value, index>(41));
    check_every_variant(a);

    const std::vector<value> b = test::random(3).values<value>(a.rows);
    scl::vector<value> x(test::context(), b);
    scl::triangular_solver(scl::csr_matrix(test::context(), a), triangle::upper).solve(x, x);
    const test::eigen_vector<value> expected = test::eigen_matrix<value>(test::eigen(a))
                                                   .template triangularView<Eigen::Upper>()
                                                   .solve(test::eigen(b));
    CHECK((test::eigen(x.to_host()) - expected).norm() <
          16 * test::rounding<value>() * expected.norm());
}

TEST_CASE("triangles are read from every format", "[triangles]") {
    const host a = test::dominant(test::uneven<double>(101));
    test::in_each_format(a, [&](const test::format_rules&, const auto& converted) {
        for (const triangle part : {triangle::lower, triangle::upper})
            check_solve(converted, a, part, diagonal::stored);
    });
}

TEST_CASE("triangles take empty and seeded awkward shapes", "[triangles]") {
    check_both_triangles({});
    check_both_triangles(test::sparse<double>({{4}}));
    const host without_entries{3, 3, {0, 0, 0, 0}, {}, {}};
    check_solve(scl::csr_matrix(test::context(), without_entries), without_entries, triangle::upper,
                diagonal::unit);
    for (std::size_t seed = 0; seed < (test::is_full_run ? 30 : 5); ++seed)
        check_both_triangles(test::dominant(test::uneven<double>(30 + 777 * seed, seed)));
    for (const char* wide : {"road:60000", "rmat:11", "circuit:9000"})
        check_both_triangles(scl::model_problem<double>(wide));
}

TEST_CASE("triangles take rows on both sides of each length that changes their lanes",
          "[triangles][small]") {
    const std::size_t round = 4 * test::tuning().lanes;
    test::lengths edges{2 * round + 1, 3 * round + 1};
    for (std::size_t length = 4; length <= 2 * round; length *= 2)
        edges.insert(edges.end(), {length, length + 1});
    if (!test::contains(test::context().device().name, "Oclgrind"))
        edges.insert(edges.end(), {round * round, round * round + 1});
    const std::size_t first = *std::max_element(edges.begin(), edges.end());
    const std::size_t n = first + edges.size();
    check_both_triangles(test::symmetric_pattern(n, [&](auto add) {
        for (std::size_t i = first; i < n; ++i)
            for (std::size_t k = 1; k <= edges[i - first]; ++k)
                add(i, i - k), add(n - 1 - i, n - 1 - i + k);
    }));
}

TEST_CASE("thin triangles need rows at every distance, within one group's ring and beyond",
          "[triangles]") {
    check_both_triangles(test::symmetric_pattern(12'000, [](auto add) {
        for (std::size_t i = 1; i < 12'000; ++i) add(i, i - 1), add(i, i / 2);
    }));
    // A few wide levels among many thin ones.
    check_both_triangles(test::symmetric_pattern(20'000, [](auto add) {
        for (std::size_t i = 6000; i < 20'000; ++i)
            add(i, i < 18'000 ? i - 6000 : i - 1), add(i, i % 6000 / 2);
    }));
}

TEST_CASE("a long chain is solved in few launches", "[triangles]") {
    const bool is_emulated = test::tuning().has_gpu_shapes() && !test::context().device().is_gpu;
    const host a = chain(is_emulated ? 70'000 : 1'000'000);
    check_both_triangles(a);
    test::in_each_schedule([&] {
        const scl::triangular_solver solver(scl::csr_matrix(test::context(), a), triangle::lower);
        CHECK(solver.levels() == a.rows);
        const auto& tasks = scl::detail::access::inside(solver).laid_out().tasks;
        CHECK(tasks.has_value() !=
              (test::tuning().groups_may_wait && test::tuning().narrow_level != 0));
        if (tasks) CHECK(tasks->launches() <= 16);
    });
}

TEST_CASE("tiles take rows from other tiles, and more nodes than they have room for",
          "[triangles][small][gpu-shapes]") {
    // Tiles wait only for earlier ones, which the simulated devices run to their ends.
    const std::string& name = test::context().device().name;
    scl::detail::device_tuning shapes = test::tuning();
    if (!shapes.groups_may_wait && !name.starts_with("pthread") &&
        !test::contains(name, "Oclgrind"))
        return;
    shapes.groups_may_wait = true;
    shapes.patience = 0;
    shapes.local_memory = 2048 + 40 * sizeof(double);
    // Over 32 levels, so that two tasks a launch cut it.
    const std::size_t n = 8 * std::max<std::size_t>(shapes.lanes, 16) + 30;
    const host a = test::symmetric_pattern(n, [&](auto add) {
        for (std::size_t i = 3; i < n; ++i) add(i, i - 3), add(i, i / 2);
        for (std::size_t j = 0; j < n - 20; ++j) add(n - 20, j);
    });
    for (const std::size_t tasks_per_launch : {shapes.tasks_per_launch, std::size_t{2}}) {
        shapes.tasks_per_launch = tasks_per_launch;
        const scl::csr_matrix on_device(test::context_with(test::context().device(), shapes), a);
        const std::size_t launches = test::launches_of("solve_tiles", on_device.context(), [&] {
            for (const triangle part : {triangle::lower, triangle::upper})
                check_solve(on_device, a, part, diagonal::stored);
        });
        CHECK(launches == (tasks_per_launch == 2 ? 2 * ((n + 39) / 40) : 2));
    }
}

TEST_CASE("a triangle that is cut into many launches gives the same bits", "[triangles][small]") {
    const scl::csr_matrix a(test::context(), test::dominant(scl::model_problem<double>("rmat:7")));
    const auto results = [&] {
        std::vector<std::vector<double>> all;
        const auto apply = [&](const auto& m) {
            scl::vector<double> x(test::context(), test::random(1).values<double>(a.rows()));
            m(x, x);
            all.push_back(x.to_host());
        };
        apply(scl::ilu0(a));
        apply(scl::block_ilu(a, 50));
        return all;
    };
    const auto in_few_launches = results();
    std::size_t& tasks = scl::detail::state_of(test::context()).tuning.tasks_per_launch;
    const std::shared_ptr<void> restore(nullptr, [&, own = tasks](void*) { tasks = own; });
    tasks = 3;
    test::in_each_schedule([&] { CHECK(results() == in_few_launches); });
}

TEST_CASE("levels are found however little patience the sub-groups have", "[triangles][small]") {
    using namespace scl::detail;
    const host a = test::dominant(test::uneven<double>(300));
    std::vector<std::int32_t> expected(a.rows);
    for (std::size_t i = 0; i < a.rows; ++i)
        for (const std::size_t j :
             std::vector<std::size_t>(test::columns_of(a, i).begin(), test::columns_of(a, i).end()))
            if (j < i) expected[i] = std::max(expected[i], expected[j] + 1);
    const row_reader pattern = row_reader::of_pattern(host_pattern(a).uploaded(test::context()));
    const buffer levels = buffer::scratch(test::context(), tag_of<std::int32_t>, a.rows);
    for (const cl_uint patience : {0U, 3U, 4096U}) {
        const std::size_t depth =
            trsv::find_levels(pattern, false, trsv::find_triangle(pattern, {}), levels, patience);
        CHECK(levels.to_host<std::int32_t>() == expected);
        CHECK(static_cast<std::int32_t>(depth) ==
              *std::max_element(expected.begin(), expected.end()) + 1);
    }
}

TEST_CASE("triangles take many right-hand sides, in any order and place", "[triangles]") {
    const scl::context& ctx = test::context();
    const auto check = [&](const host& a, std::size_t cols, scl::layout order) {
        const scl::triangular_solver solver(scl::csr_matrix(ctx, a), triangle::upper);
        scl::dense_matrix b(
            ctx, scl::host_dense<double>{
                     a.rows, cols + 1, test::random(1).values<double>(a.rows * (cols + 1)), order});
        scl::dense_matrix<double> x(ctx, a.rows, cols);
        const auto left = b.view(0, 0, a.rows, cols);
        const auto right = b.view(0, 1, a.rows, cols);
        solver.solve(left, x);
        for (const std::size_t j : {std::size_t{0}, cols / 2, cols - 1})
            CHECK(x.column(j).to_host() == solved(solver, b.column(j).to_host()));
        scl::dense_matrix<double> once(ctx, 2 * a.rows, 3 * cols, order);
        const auto spaced = once.view(1, 2, a.rows, cols, 2, 3);
        scl::solve_triangular(scl::csr_matrix(ctx, a), triangle::upper, diagonal::stored, left,
                              spaced);
        CHECK(test::eigen(spaced.to_host()) == test::eigen(x.to_host()));
        solver.solve(left, right);
        CHECK(test::eigen(right.to_host()) == test::eigen(x.to_host()));
        solver.solve(x, x);
        solver.solve(right, right);
        CHECK(test::eigen(right.to_host()) == test::eigen(x.to_host()));
    };
    test::in_each_schedule([&] {
        check(test::dominant(test::uneven<double>(50)), 131, scl::layout::row_major);
        check(scl::model_problem<double>("road:30000"), 3, scl::layout::column_major);
    });
}

TEMPLATE_LIST_TEST_CASE("NaN, infinity and the reserved bits reach only the rows that need them",
                        "[triangles]", test::solver_types) {
    using value = typename TestType::value;
    using index = typename TestType::index;
    value reserved{};
    std::memset(static_cast<void*>(&reserved), 0xFF, sizeof(value));
    const auto is_finite = [](value v) { return std::isfinite(std::abs(v)); };
    // Few long chains take one group, and many short ones all.
    for (const std::size_t chains : {2U, 2000U}) {
        scl::host_csr<value, index> a{4000, 4000, std::vector<index>(chains + 1), {}, {}};
        for (std::size_t i = chains; i < a.rows; ++i) {
            a.columns.push_back(static_cast<index>(i - chains));
            a.values.push_back(i == chains + 1 ? reserved : value{1});
            a.row_offsets.push_back(static_cast<index>(a.nnz()));
        }
        for (const value first : {reserved, value(HUGE_VALF), value{1}})
            test::in_each_schedule([&] {
                std::vector<value> b(a.rows, value{1});
                b[0] = first;
                scl::vector<value> x(test::context(), b);
                scl::triangular_solver(scl::csr_matrix(test::context(), a), triangle::lower,
                                       diagonal::unit)
                    .solve(x, x);
                b = x.to_host();
                const auto spoilt = static_cast<std::size_t>(
                    std::ssize(b) - std::count_if(b.begin(), b.end(), is_finite));
                CHECK(spoilt == (is_finite(first) ? 1 : 2) * a.rows / chains - 1);
            });
    }
}

TEST_CASE("a solver is refreshed, refuses bad input, and stays as it was", "[triangles]") {
    const scl::context& ctx = test::context();
    scl::csr_matrix a(ctx, test::sparse<double>({{2, 9, 0}, {1, 4, 0}, {0, 2, 8}}));
    scl::triangular_solver solver(a, triangle::lower);
    const auto copy = solver;
    const std::vector<double> b{2, 5, 10};
    a.set_values(std::vector<double>{1, 9, 1, 1, 1, 1});
    CHECK(solved(solver, b) == std::vector<double>{1, 1, 1});
    solver.refresh(scl::hyb_matrix(a));
    CHECK(solved(copy, b) == std::vector<double>{1, 1, 1});

    for (const double pivot : {0.0, HUGE_VAL, test::poison<double>()}) {
        a.set_values(std::vector<double>{7, 7, 7, pivot, 7, pivot});
        CHECK_REFUSED(scl::pivot_error, "row 1 ", solver.refresh(a));
    }
    const scl::csr_matrix lacking(ctx, test::sparse<double>({{1, 1, 1}, {1, 1, 1}, {1, 1, 0}}));
    for (const triangle part : {triangle::lower, triangle::upper})
        CHECK_REFUSED(scl::pivot_error, "row 2 ", scl::triangular_solver(lacking, part));
    CHECK_REFUSED(scl::invalid_argument, "same pattern", solver.refresh(lacking));
    CHECK_REFUSED(scl::dimension_error, "square",
                  scl::triangular_solver(scl::submatrix(a, 0, 0, 2, 3), triangle::lower));
    CHECK_REFUSED(scl::dimension_error, "3 equations", solved(solver, {1, 2}));
    scl::dense_matrix<double> wide(ctx, 3, 2);
    CHECK_REFUSED(scl::dimension_error, "3 x 1 and 3 x 2",
                  solver.solve(wide.view(0, 0, 3, 1), wide));
    scl::vector<double> x(ctx, 3);
    CHECK_REFUSED(scl::invalid_argument, "different contexts",
                  solver.solve(scl::vector<double>(scl::context(), 3), x));
    CHECK(solved(solver, b) == std::vector<double>{2, 3, 7});

    const std::size_t allocations = scl::detail::state_of(ctx).pool.allocations();
    solver.solve(x, x);
    CHECK(scl::detail::state_of(ctx).pool.allocations() == allocations);
    const auto moved = std::move(solver);
    // NOLINTNEXTLINE(bugprone-use-after-move,clang-analyzer-cplusplus.Move)
    CHECK_REFUSED(scl::invalid_argument, "moved from", solver.solve(x, x));
}

TEST_CASE("a solve in place reads formats whose source is gone, with rows in pieces",
          "[triangles][small]") {
    const host a = test::dominant(test::uneven<double>(8 * test::tuning().lanes + 60, 0));
    const host turned = test::from_eigen<double, std::int32_t>(
        test::eigen_matrix<double>(test::eigen(a)).reverse().sparseView());
    const scl::hyb_matrix hyb(scl::csr_matrix(test::context(), a));
    const scl::mcsr_matrix mcsr(scl::csr_matrix(test::context(), turned));
    test::in_each_schedule([&] {
        check_solve(hyb, a, triangle::upper, diagonal::stored);
        check_solve(mcsr, turned, triangle::lower, diagonal::stored);
    });
}

TEST_CASE("a solver in place follows its matrix, and never hides a bad pivot", "[triangles]") {
    const scl::context& ctx = test::context();
    scl::csr_matrix a(ctx, test::sparse<double>({{2, 9, 0}, {1, 4, 0}, {0, 2, 8}}));
    scl::triangular_solver solver(a, triangle::lower, diagonal::stored, {.in_place = true});
    const scl::triangular_solver back(scl::transposed(a), triangle::upper, diagonal::stored,
                                      {.in_place = true});
    const std::vector<double> b{2, 5, 10};
    CHECK(solved(solver, b) == std::vector<double>{1, 1, 1});
    CHECK(std::pair(solver.rows(), solver.levels()) == std::pair<std::size_t, std::size_t>(3, 3));
    a.set_values(std::vector<double>{1, 9, 1, 1, 1, 1});
    CHECK(solved(solver, b) == std::vector<double>{2, 3, 7});
    CHECK(solved(back, b) == std::vector<double>{7, -5, 10});

    const auto copy = solver;
    solver.refresh(scl::ell_matrix(a));
    for (const double pivot : {0.0, HUGE_VAL}) {
        a.set_values(std::vector<double>{1, 9, 1, pivot, 1, 1});
        const std::vector<double> spoilt = solved(copy, b);
        CHECK((spoilt[0] == 2 && std::isnan(spoilt[1]) && std::isnan(spoilt[2])));
        CHECK_REFUSED(scl::pivot_error, "row 1 ", solver.refresh(a));
        scl::vector<double> x(ctx, b);
        CHECK_REFUSED(scl::pivot_error, "row 1 ",
                      scl::solve_triangular(a, triangle::upper, diagonal::stored, x, x));
        CHECK(x.to_host() == b);
    }
    CHECK_REFUSED(scl::invalid_argument, "same pattern", solver.refresh(scl::transposed(a)));
    CHECK_REFUSED(scl::dimension_error, "3 equations", solved(solver, {1, 2}));
    CHECK(solved(solver, b) == std::vector<double>{2, 3, 7});
}

TEST_CASE("a solver in place takes no memory for each entry, and a repeated solve only solves",
          "[triangles]") {
    const scl::context& ctx = test::context();
    const host band = test::symmetric_pattern(2000, [](auto add) {
        for (std::size_t i = 100; i < 2000; ++i)
            for (std::size_t j = i - 100; j < i; ++j) add(i, j);
    });
    const scl::ell_matrix a(scl::csr_matrix(ctx, band));
    scl::vector<double> x(ctx, band.rows);
    ctx.finish();
    ctx.release_scratch();
    const std::size_t before = shim::held().bytes;
    shim::take_peak_bytes();
    const scl::triangular_solver solver(a, triangle::lower, diagonal::stored, {.in_place = true});
    solver.solve(x, x);
    // The triangle's columns alone would take 2 bytes for each entry of the matrix.
    CHECK(shim::take_peak_bytes() - before < band.nnz());

    const auto& state = scl::detail::state_of(ctx);
    const std::size_t made = state.pool.allocations() + state.programs.builds_from_source();
    scl::start_profiling(ctx);
    solver.solve(x, x);
    for (const scl::profile_entry& command : scl::stop_profiling(ctx).kernels)
        CHECK((command.name == "solve_in_place" || command.name == "clEnqueueFillBuffer"));
    CHECK(state.pool.allocations() + state.programs.builds_from_source() == made);
}

TEST_CASE("blocks on the diagonal are solved independently", "[triangles][small]") {
    const host a = test::dominant(test::uneven<double>(61));
    const scl::csr_matrix on_device(test::context(), a);
    const std::vector<std::size_t> offsets{0, 0, 1, 20, 20, 23, 61, 61};
    test::eigen_matrix<double> blocks = test::eigen_matrix<double>::Zero(61, 61);
    for (std::size_t k = 0; k + 1 < offsets.size(); ++k) {
        const auto span = Eigen::seqN(offsets[k], offsets[k + 1] - offsets[k]);
        blocks(span, span) = test::eigen_matrix<double>(test::eigen(a))(span, span);
    }
    const std::vector<double> b = test::random(3).values<double>(a.rows);
    const auto check = [&](const auto& matrix, bool in_place) {
        const scl::triangular_options options{in_place, offsets};
        const scl::triangular_solver lower(matrix, triangle::lower, diagonal::unit, options);
        CHECK(test::eigen(solved(lower, b))
                  .isApprox(blocks.triangularView<Eigen::UnitLower>().solve(test::eigen(b))));
        const scl::triangular_solver upper(matrix, triangle::upper, diagonal::stored, options);
        CHECK(test::eigen(solved(upper, b))
                  .isApprox(blocks.triangularView<Eigen::Upper>().solve(test::eigen(b))));
    };
    test::in_each_schedule([&] {
        check(on_device, false);
        check(scl::hyb_matrix(on_device), true);
    });

    const scl::csr_matrix line(test::context(), chain(10));
    const auto in_blocks = [&](std::vector<std::size_t> starts) {
        return scl::triangular_solver(line, triangle::lower, diagonal::stored,
                                      {.block_offsets = std::move(starts)});
    };
    CHECK(in_blocks({0, 3, 7, 10}).levels() == 4);
    CHECK_REFUSED(scl::dimension_error, "not from 0 to 9", in_blocks({0, 3, 9}));
    CHECK_REFUSED(scl::dimension_error, "not from 1 to 10", in_blocks({1, 10}));
    CHECK_REFUSED(scl::invalid_argument, "decrease at element 2", in_blocks({0, 11, 10}));
}

TEST_CASE("solves give the same bits on every run, in each schedule, and on a busy device",
          "[triangles]") {
    const bool is_gpu = test::context().device().is_gpu;
    const host wide = scl::model_problem<double>(is_gpu ? "box27:40" : "rmat:10");
    auto rival = std::async(std::launch::async, [&] {
        const scl::context small = test::context_with_few_groups();
        const scl::triangular_solver solver(scl::csr_matrix(small, wide), triangle::upper);
        const scl::vector b(small, std::vector(wide.rows, 1.0));
        scl::vector<double> x(small, wide.rows);
        for (int run = 0; run < (is_gpu ? 1000 : 3); ++run) solver.solve(b, x);
        return x.to_host();
    });
    for (const host& a : {wide, scl::model_problem<double>("circuit:3000")}) {
        const std::vector b(a.rows, 1.0);
        std::set<std::vector<double>> results;
        test::in_each_schedule([&] {
            const scl::triangular_solver solver(scl::csr_matrix(test::context(), a),
                                                triangle::upper);
            for (int run = 0; run < (is_gpu ? 1000 : 3); ++run) results.insert(solved(solver, b));
        });
        if (a.rows == wide.rows) results.insert(rival.get());
        CHECK(results.size() == 1);
    }
}

TEST_CASE("every real matrix with a full diagonal is solved in every variant",
          "[data][triangles]") {
    test::for_each_full_diagonal([](const auto& a) { check_every_variant(a); });
}

TEST_CASE("a solver with a transpose does not take the matrix itself for it", "[triangles]") {
    const scl::csr_matrix a(test::context(), test::sparse<double>({{1, 2}, {3, 4}}));
    scl::triangular_solver back(scl::transposed(a), scl::triangle::upper);
    CHECK_REFUSED(scl::invalid_argument, "transposed(a)", back.refresh(a));
    back.refresh(scl::transposed(a));
    scl::vector<double> x(test::context(), {4, 4});
    back.solve(x, x);
    CHECK(x.to_host() == std::vector{1., 1.});
}
