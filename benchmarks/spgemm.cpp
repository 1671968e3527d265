// A A (or A times its transpose), its values alone, and the transpose, in double.
#include "harness.hpp"

#include <Eigen/SparseCore>

namespace bench {
namespace {

using host_matrix = scl::host_csr<double>;

host_matrix transposed_on_host(const host_matrix& a) {
    using by_row = Eigen::SparseMatrix<double, Eigen::RowMajor>;
    const by_row turned = Eigen::Map<const by_row>(
                              static_cast<Eigen::Index>(a.rows), static_cast<Eigen::Index>(a.cols),
                              static_cast<Eigen::Index>(a.nnz()), a.row_offsets.data(),
                              a.columns.data(), a.values.data())
                              .transpose();
    return {a.cols,
            a.rows,
            {turned.outerIndexPtr(), turned.outerIndexPtr() + a.cols + 1},
            {turned.innerIndexPtr(), turned.innerIndexPtr() + a.nnz()},
            {turned.valuePtr(), turned.valuePtr() + a.nnz()}};
}

problem<double> problem_of(const host_matrix& a, const std::vector<double>& x) {
    return {a.rows, a.cols, a.row_offsets, a.columns, a.values, x};
}

/// The product of some matrices with x, by which a result is checked.
struct known_result {
    /// Applies the matrices in order.
    known_result(std::initializer_list<const host_matrix*> matrices, const std::vector<double>& x)
        : expected(x), magnitude(x) {
        for (const host_matrix* a : matrices) {
            expected = problem_of(*a, expected).product();
            host_matrix absolute = *a;
            for (double& value : absolute.values) value = std::abs(value);
            magnitude = problem_of(absolute, magnitude).product();
        }
    }

    [[nodiscard]] timed_call checked(const prepared<double>& operation,
                                     std::size_t result_bytes = 0) const {
        operation.enqueue();
        const std::vector<double> y = operation.result();
        for (std::size_t i = 0; i < expected.size(); ++i)
            if (!(std::abs(y[i] - expected[i]) <= 1e-12 * magnitude[i]))
                require(false, "wrong in row " + std::to_string(i));
        return {operation.enqueue,
                operation.wait,
                {{"own_bytes", static_cast<double>(operation.own_bytes)},
                 {"result_bytes", static_cast<double>(result_bytes)}}};
    }

    std::vector<double> expected;
    std::vector<double> magnitude;
};

struct operands {
    operands(const scl::context& ctx, const named_matrix& named)
        : host(named.matrix), turned(transposed_on_host(*host)),
          x(random_vector<double>(host->rows)), left(problem_of(*host, x)),
          right(problem_of(turned, x)),
          product({is_square() ? host.get() : &turned, host.get()}, x), transpose({&turned}, x),
          a(ctx, *host), a_turned(ctx, turned) {}

    [[nodiscard]] bool is_square() const { return host->rows == host->cols; }
    [[nodiscard]] factors given() const { return {left, is_square() ? left : right}; }
    [[nodiscard]] const scl::csr_matrix<double>& b() const { return is_square() ? a : a_turned; }

    [[nodiscard]] std::vector<double> times_x(const scl::csr_matrix<double>& c) const {
        scl::vector<double> y(c.context(), c.rows());
        scl::multiply(c, scl::vector<double>(c.context(), x), y);
        return y.to_host();
    }

    std::shared_ptr<const host_matrix> host;
    host_matrix turned;
    std::vector<double> x;
    problem<double> left;
    problem<double> right;
    known_result product;
    known_result transpose;
    scl::csr_matrix<double> a;
    scl::csr_matrix<double> a_turned;
};
using shared_operands = std::shared_ptr<const operands>;

/// The result's memory comes from the pool and goes back to it, as a peer's buffers are kept.
timed_call prepare_product(const shared_operands& on) {
    const scl::context ctx = on->a.context();
    scl::detail::scratch_pool& pool = scl::detail::state_of(ctx).pool;
    pool.take_recent_peak();
    const std::size_t before = pool.lent_bytes();
    const auto c = scl::multiply(on->a, on->b());
    const std::size_t arrays = 12 * c.nnz() + 4 * (c.rows() + 1);
    const std::size_t workspace = pool.take_recent_peak() - before - arrays;
    return on->product.checked({[on] { (void)scl::multiply(on->a, on->b()); },
                                [ctx] { ctx.finish(); }, [&] { return on->times_x(c); }, workspace},
                               c.bytes());
}

timed_call prepare_values(const shared_operands& on) {
    const scl::spgemm_plan plan(on->a, on->b());
    const auto c = std::make_shared<scl::csr_matrix<double>>(plan.multiply(on->a, on->b()));
    scl::scale_rows(scl::vector<double>(c->context(), c->rows()), *c);
    return on->product.checked({[=] { plan.multiply(on->a, on->b(), *c); },
                                [c] { c->context().finish(); }, [=] { return on->times_x(*c); },
                                plan.bytes()},
                               c->bytes());
}

timed_call prepare_transpose(const shared_operands& on) {
    const auto afresh = [on] {
        storage_of(on->a).pattern.cache->transposed = nullptr;
        return scl::transpose(on->a);
    };
    return on->transpose.checked(
        {afresh, [on] { on->a.context().finish(); }, [=] { return on->times_x(afresh()); }});
}

} // namespace

void add_spgemm(const scl::context& ctx, const named_matrix& a) {
    const auto add = [&](const std::string& operation, const std::string& by, auto prepare) {
        add_benchmark(operation + "/" + a.name + "/" + by, a.set,
                      [=] { return prepare(operands_for<operands>(ctx, a)); });
    };
    [[maybe_unused]] const auto add_peers = [&](const std::string& operation,
                                                const std::vector<product_implementation>& peers) {
        for (const product_implementation& by : peers)
            add(operation, by.name, [by](const shared_operands& on) {
                on->a.context().release_scratch();
                return on->product.checked(by.prepare(on->given()));
            });
    };
    add("spgemm", "sparsecl-csr", prepare_product);
    add("spgemm-reuse", "sparsecl-csr", prepare_values);
    add("transpose", "sparsecl-csr", prepare_transpose);
#ifdef WITH_CUSPARSE
    add_peers("spgemm", cusparse_spgemm(ctx.device().name));
    add_peers("spgemm-reuse", cusparse_spgemm_reuse(ctx.device().name));
    for (const implementation<double>& by : cusparse_transpose(ctx.device().name))
        add("transpose", by.name, [by](const shared_operands& on) {
            return on->transpose.checked(by.prepare(on->left));
        });
#endif
#ifdef WITH_VIENNACL
    // Its kernels are written for warps, and overwrite the host's memory on PoCL.
    if (ctx.device().is_gpu) add_peers("spgemm", viennacl_spgemm(ctx.device().id));
#endif
}

} // namespace bench
