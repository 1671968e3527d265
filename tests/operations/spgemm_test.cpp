// Sparse products: shapes, formats, plans, refusals and real matrices.
#include "support/files.hpp"
#include "support/formats.hpp"
#include "support/products.hpp"

using test::check_equal;
using test::product_of;

namespace {

using host = scl::host_csr<double>;
using matrix = scl::csr_matrix<double>;

matrix upload(const host& a) {
    return {test::context(), a};
}

host seeded(const test::lengths& rows, std::size_t cols, std::size_t seed = 1) {
    return test::random(seed).matrix<double, std::int32_t>(rows, cols);
}

host full(std::size_t rows, std::size_t cols) {
    return seeded(test::lengths(rows, cols), cols);
}

template <class Value, class Index>
void check_real_product(const scl::host_csr<Value, Index>& a) {
    const auto b =
        a.rows == a.cols ? a : test::from_eigen<Value, Index>(test::eigen(a).transpose());
    const scl::csr_matrix left(test::context(), a);
    const scl::csr_matrix right(test::context(), b);
    const bool is_near_dense =
        a.rows > 5000 && cached_longest_row(storage_of(right).csr()) == a.cols;
    if (is_near_dense && !test::context().device().is_gpu) {
        std::cout << "Skipped: a nearly dense product of " << a.rows
                  << " rows, which needs a GPU\n";
        return;
    }
    const scl::spgemm_plan plan(left, right);
    const auto found = scl::multiply(left, right).to_host();
    const auto expected = product_of(a, b);
    test::check_pattern(found, expected);
    REQUIRE(found.nnz() == expected.nnz());

    const auto magnitudes = [](const auto& of) {
        return test::from_eigen<double, Index>(test::eigen(of).cwiseAbs());
    };
    const std::vector<double> scale = product_of(magnitudes(a), magnitudes(b)).values;
    std::size_t wrong = 0;
    for (std::size_t k = 0; k < found.nnz(); ++k)
        if (!(std::abs(found.values[k] - expected.values[k]) <= 1e-13 * scale[k] + 1e-300)) ++wrong;
    CHECK(wrong == 0);
    check_equal(plan.multiply(left, right), found);
}

} // namespace

TEST_CASE("products keep cancelled entries, and take empty and thin shapes", "[products][small]") {
    const matrix row = upload(test::sparse<double>({{1, 1}}));
    check_equal(scl::multiply(row, upload(test::sparse<double>({{2, 0, 3}, {-2, 0, 4}}))),
                host{1, 3, {0, 2}, {0, 2}, {0, 7}});
    for (const std::size_t rows : {0U, 3U})
        for (const std::size_t inner : {0U, 1U, 20U})
            for (const std::size_t cols : {0U, 2U}) {
                const matrix a = upload(full(rows, inner));
                const matrix b = upload(full(inner, cols));
                const host expected = product_of(a.to_host(), b.to_host());
                check_equal(scl::multiply(a, b), expected);
                check_equal(scl::spgemm_plan(a, b).multiply(a, b), expected);
                check_equal(scl::multiply_masked(a, b, upload(full(rows, cols))),
                            test::masked(expected, full(rows, cols)));
            }
}

TEST_CASE("products take seeded awkward shapes", "[products]") {
    for (std::size_t seed = 0; seed < (test::is_full_run ? 30 : 6); ++seed) {
        const test::lengths inner = test::skewed(40 + 61 * seed, 30 + 97 * seed, seed);
        const host a =
            seeded(test::skewed(3 + 50 * seed, inner.size(), seed + 1), inner.size(), seed);
        const host b = seeded(inner, seed % 2 == 0 ? 300'000 : 30 + 97 * seed, seed);
        INFO("seed " << seed);
        const host expected = product_of(a, b);
        const matrix left = upload(a);
        const matrix right = upload(b);
        check_equal(scl::multiply(left, right), expected);
        check_equal(scl::spgemm_plan(left, right).multiply(left, right), expected);
    }
}

TEST_CASE("products read and write every format", "[products]") {
    const host a = test::uneven<double>(101);
    const matrix plain = upload(a);
    test::in_each_format(a, [&](const test::format_rules& rules, const auto& converted) {
        const host stored = test::as_stored(a, rules);
        check_equal(scl::multiply(converted, converted), product_of(stored, stored));
        if (!test::is_full_run) return;
        check_equal(scl::multiply(plain, converted), product_of(a, stored));
        check_equal(scl::spgemm_plan(converted, plain).multiply(converted, plain),
                    product_of(stored, a));
    });
    const scl::hyb_matrix hyb(plain, 2);
    const host changed = test::with_new_values(a, 2);
    const scl::spgemm_plan plan(plain, plain);
    const host expected = product_of(changed, a);
    test::for_each_format(plan.multiply(plain, plain),
                          [&](const test::format_rules& rules, auto& make) {
                              auto c = make();
                              plan.multiply(upload(changed), hyb, c);
                              check_equal(c, test::as_stored(expected, rules));
                          });
    check_equal(
        scl::multiply(scl::transposed(hyb), plain),
        test::from_eigen<double, std::int32_t>(test::eigen(a).transpose() * test::eigen(a)));
}

TEST_CASE("a plan refuses other patterns, allocates nothing, and allows aliasing", "[products]") {
    const host a = test::uneven<double>(101);
    const matrix left = upload(a);
    const scl::spgemm_plan plan(left, left);
    matrix c = plan.multiply(left, left);
    const auto turned = scl::transposed(c);
    const host before = turned.to_host();
    CHECK(std::tuple(plan.rows(), plan.cols(), plan.nnz()) ==
          std::tuple(c.rows(), c.cols(), c.nnz()));

    host moved = a;
    moved.columns.back() += moved.columns.back() == 100 ? -1 : 1;
    matrix other = upload(moved);
    CHECK_REFUSED(scl::invalid_argument, "same pattern", plan.multiply(other, left, c));
    CHECK_REFUSED(scl::invalid_argument, "same pattern", plan.multiply(left, other, c));
    CHECK_REFUSED(scl::invalid_argument, "same pattern", plan.multiply(left, left, other));
    CHECK_REFUSED(scl::invalid_argument, "same pattern",
                  plan.multiply(scl::mcsr_matrix(left), left));
    const scl::mcsr_matrix padded(left);
    CHECK_REFUSED(scl::invalid_argument, "same pattern",
                  scl::spgemm_plan(padded, left).multiply(left, left));
    check_equal(turned, before);
    check_equal(other, moved);

    matrix negated = left.clone();
    negated.refresh(scl::add(-1, left, 0, left));
    test::context().release_scratch();
    const scl::detail::context_state& state = scl::detail::state_of(test::context());
    const auto made = [&] {
        return state.pool.allocations() + state.programs.builds_from_source();
    };
    const std::size_t made_before = made();
    plan.multiply(negated, left, c);
    CHECK(made() == made_before);
    check_equal(turned, test::from_eigen<double, std::int32_t>(-test::eigen(before)));

    matrix square = upload(full(40, 40));
    scl::spgemm_plan(square, square).multiply(square, square, square);
    check_equal(square, product_of(full(40, 40), full(40, 40)));
}

TEST_CASE("the Galerkin product and its plan match Eigen", "[products][small]") {
    const host a = test::uneven<double>(101);
    const host p = seeded(test::lengths(101, 2), 30);
    const auto expected = [&](const host& middle) {
        return product_of(test::from_eigen<double, std::int32_t>(test::eigen(p).transpose()),
                          product_of(middle, p));
    };
    matrix fine = upload(a);
    const matrix prolong = upload(p);
    const auto restrict = scl::transposed(prolong);
    check_equal(scl::galerkin(restrict, fine, prolong), expected(a));

    const scl::galerkin_plan plan(restrict, fine, prolong);
    matrix coarse = plan.multiply(restrict, fine, prolong);
    check_equal(coarse, expected(a));
    const host changed = test::with_new_values(a, 2);
    fine.set_values(changed.values);
    const std::size_t allocations = scl::detail::state_of(test::context()).pool.allocations();
    plan.multiply(restrict, fine, prolong, coarse);
    CHECK(scl::detail::state_of(test::context()).pool.allocations() == allocations);
    check_equal(coarse, expected(changed));
    CHECK_REFUSED(scl::invalid_argument, "same pattern",
                  plan.multiply(fine, fine, prolong, coarse));
    CHECK_REFUSED(scl::dimension_error, "101 x 30 matrix cannot multiply a 101 x 101",
                  scl::galerkin(prolong, fine, prolong));
    CHECK_REFUSED(scl::dimension_error, "101 x 30 matrix cannot multiply a 101 x 101",
                  scl::galerkin_plan(prolong, fine, prolong));
}

TEST_CASE("products give the same bits on every run and by every route", "[products]") {
    host a = scl::model_problem<double>("rmat:9");
    for (std::size_t k = 0; k < a.nnz(); ++k)
        a.values[k] *= k % 3 == 0 ? 1e16 : k % 3 == 1 ? 1 : -1e16;
    const matrix on_device = upload(a);
    const matrix first = scl::multiply(on_device, on_device);
    const host expected = first.to_host();
    for (int run = 0; run < (test::is_full_run ? 50 : 2); ++run) {
        check_equal(scl::multiply(on_device, on_device), expected);
        check_equal(scl::spgemm_plan(on_device, on_device).multiply(on_device, on_device),
                    expected);
        check_equal(scl::multiply_masked(on_device, on_device, first), expected);
    }
}

TEST_CASE("a gather map sums entries of every length in the usual order",
          "[products][small][gpu-shapes]") {
    // Entries of A A^T have from 1 to 300 products.
    test::lengths lengths(25);
    for (std::size_t i = 0; i < lengths.size(); ++i) lengths[i] = i * i * 300 / 576;
    host a = seeded(lengths, 300);
    const matrix exact = upload(a);
    const matrix turned = scl::transpose(exact);
    const scl::spgemm_plan plan(exact, turned);
    const matrix c = plan.multiply(exact, turned);
    check_equal(c, product_of(a, turned.to_host()));
    CHECK(plan.bytes() > 10 * c.bytes()); // no other method keeps as much

    for (std::size_t k = 0; k < a.nnz(); ++k) a.values[k] /= static_cast<double>(k + 1);
    const matrix rounded = upload(a);
    check_equal(plan.multiply(rounded, turned), scl::multiply(rounded, turned).to_host());
}

TEST_CASE("a gather map reaches more entries of A than a word has bits for",
          "[products][gpu-shapes]") {
    // B's entries take 19 bits, which leaves 4096 of A's 9000 within the reach of a base.
    const host a = seeded(test::lengths(900, 10), 40'000);
    const host b = seeded(test::lengths(40'000, 7), 300, 2);
    const matrix left = upload(a);
    const matrix right = upload(b);
    const scl::spgemm_plan plan(left, right);
    const auto multiply = [&] { check_equal(plan.multiply(left, right), product_of(a, b)); };
    CHECK(test::launches_of("sum_gathered", test::context(), multiply) == 1);
}

TEST_CASE("NaN reaches only the entries that it is a factor of", "[products]") {
    host a = test::uneven<double>(101);
    for (std::size_t k = 0; k < a.nnz(); k += 17) a.values[k] = test::poison<double>();
    const auto marked = [](host c) {
        std::replace_if(
            c.values.begin(), c.values.end(), [](double value) { return std::isnan(value); }, 0.5);
        return c.values;
    };
    const matrix on_device = upload(a);
    CHECK(marked(scl::multiply(on_device, on_device).to_host()) == marked(product_of(a, a)));
    CHECK(marked(scl::spgemm_plan(on_device, on_device).multiply(on_device, on_device).to_host()) ==
          marked(product_of(a, a)));
}

TEST_CASE("products refuse wrong shapes and results that are too large", "[products]") {
    const matrix tall = upload(full(46'341, 1));
    CHECK_REFUSED(scl::dimension_error, "46341 x 1 matrix cannot multiply a 46341 x 1",
                  scl::multiply(tall, tall));
    CHECK_REFUSED(scl::dimension_error, "a 1 x 1 product needs a mask",
                  scl::multiply_masked(scl::transposed(tall), tall, tall));
    for (const char* part : {"2147488281 ", "use 64-bit indices"})
        CHECK_REFUSED(scl::overflow_error, part, scl::multiply(tall, scl::transposed(tall)));
    check_equal(tall, full(46'341, 1));

    scl::device_info small = test::context().device();
    small.max_buffer_bytes = sizeof(double) * 9999;
    const scl::context cramped = test::context_with(small, test::tuning());
    const matrix a(cramped, full(100, 10));
    const matrix b(cramped, seeded(test::lengths(10, 10), 1'000'000));
    CHECK_REFUSED(scl::out_of_memory, "10000 entries of the product need 120000 bytes",
                  scl::multiply(a, b));
    CHECK_REFUSED(scl::out_of_memory, "10000 entries", scl::spgemm_plan(a, b));
    CHECK_REFUSED(scl::invalid_argument, "different contexts",
                  scl::multiply(a, upload(full(10, 1))));
}

TEST_CASE("a product's workspace does not grow with its multiplications", "[products]") {
    // More than 2^32 of them take a CPU minutes.
    const bool has_time = test::is_full_run && !test::tuning().has_gpu_shapes();
    const std::size_t n = test::context().device().is_gpu || has_time ? 1700 : 200;
    host ones = full(n, n);
    std::fill(ones.values.begin(), ones.values.end(), 1);
    const matrix a = upload(ones);
    scl::detail::scratch_pool& pool = scl::detail::state_of(test::context()).pool;
    pool.take_recent_peak();
    const std::size_t before = pool.lent_bytes();
    const matrix c = scl::multiply(a, a);
    CHECK(pool.take_recent_peak() - before <= c.bytes() * 3 / 2);
    std::fill(ones.values.begin(), ones.values.end(), n);
    check_equal(c, ones);
    check_equal(scl::spgemm_plan(a, a).multiply(a, a), ones);
}

TEST_CASE("every real matrix times itself or its transpose matches Eigen", "[data][products]") {
    test::for_each_public_matrix([](const auto& a) { check_real_product(a); });
}
