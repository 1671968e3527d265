// A A (or A times its transpose), its values alone, and the transpose.
#include "harness.hpp"
#include "peers/pattern_check.hpp"

#include <sparsecl/opencl/context_state.hpp>

#include <Eigen/SparseCore>

namespace bench {
namespace {

template <class Value>
scl::host_csr<Value> transposed_on_host(const scl::host_csr<Value>& a) {
    using by_row = Eigen::SparseMatrix<Value, Eigen::RowMajor>;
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

template <class Value>
row_checksums checksums_of(const scl::csr_matrix<Value>& c) {
    const scl::host_csr<Value> host = c.to_host();
    return bench::checksums_of(host.row_offsets, host.columns);
}

/// A pattern, and the product of some matrices with x, by which a result is checked.
template <class Value>
struct known_result {
    /// Applies the matrices in order.
    known_result(std::initializer_list<const scl::host_csr<Value>*> matrices,
                 const std::vector<Value>& x, row_checksums checksums)
        : expected(x), magnitude(x), pattern(std::move(checksums)) {
        for (const scl::host_csr<Value>* a : matrices) {
            expected = problem_of(*a, expected).product();
            scl::host_csr<Value> absolute = *a;
            for (Value& value : absolute.values) value = std::abs(value);
            magnitude = problem_of(absolute, magnitude).product();
        }
    }

    [[nodiscard]] timed_call checked(const prepared<Value>& operation,
                                     std::size_t result_bytes = 0) const {
        operation.enqueue();
        require(operation.pattern() == pattern, "a wrong pattern");
        const std::vector<Value> y = operation.result();
        for (std::size_t i = 0; i < expected.size(); ++i)
            if (!(std::abs(y[i] - expected[i]) <= allowed_error<Value> * magnitude[i]))
                require(false, "wrong in row " + std::to_string(i));
        return {operation.enqueue,
                operation.wait,
                {{"own_bytes", static_cast<double>(operation.own_bytes)},
                 {"result_bytes", static_cast<double>(result_bytes)}}};
    }

    std::vector<Value> expected;
    std::vector<Value> magnitude;
    row_checksums pattern;
};

template <class Value>
struct operands {
    operands(const scl::context& ctx, const named_matrix& named)
        : host(named.in<Value>()), turned(transposed_on_host(*host)),
          x(random_vector<Value>(host->rows)), left(problem_of(*host, x)),
          right(problem_of(turned, x)), product({is_square() ? host.get() : &turned, host.get()}, x,
                                                bench::checksums_of(given())),
          transpose({&turned}, x, bench::checksums_of(turned.row_offsets, turned.columns)),
          a(ctx, *host), a_turned(ctx, turned) {}

    [[nodiscard]] bool is_square() const { return host->rows == host->cols; }
    [[nodiscard]] factors<Value> given() const { return {left, is_square() ? left : right}; }
    [[nodiscard]] const scl::csr_matrix<Value>& b() const { return is_square() ? a : a_turned; }

    [[nodiscard]] std::vector<Value> times_x(const scl::csr_matrix<Value>& c) const {
        scl::vector<Value> y(c.context(), c.rows());
        scl::multiply(c, scl::vector<Value>(c.context(), x), y);
        return y.to_host();
    }

    std::shared_ptr<const scl::host_csr<Value>> host;
    scl::host_csr<Value> turned;
    std::vector<Value> x;
    problem<Value> left;
    problem<Value> right;
    known_result<Value> product;
    known_result<Value> transpose;
    scl::csr_matrix<Value> a;
    scl::csr_matrix<Value> a_turned;
};
template <class Value>
using shared_operands = std::shared_ptr<const operands<Value>>;

/// The result's memory comes from the pool and goes back to it, as a peer's buffers are kept.
template <class Value>
timed_call prepare_product(const shared_operands<Value>& on) {
    const scl::context ctx = on->a.context();
    scl::detail::scratch_pool& pool = scl::detail::state_of(ctx).pool;
    pool.take_recent_peak();
    const std::size_t before = pool.lent_bytes();
    const auto c = scl::multiply(on->a, on->b());
    const std::size_t arrays = (sizeof(Value) + 4) * c.nnz() + 4 * (c.rows() + 1);
    const std::size_t workspace = pool.take_recent_peak() - before - arrays;
    return on->product.checked({[on] { (void)scl::multiply(on->a, on->b()); },
                                [ctx] { ctx.finish(); }, [&] { return on->times_x(c); }, workspace,
                                [&] { return checksums_of(c); }},
                               c.bytes());
}

/// Both factors are in `Format`, and stand alone.
template <class Format>
timed_call prepare_in_format(const shared_operands<double>& on) {
    const scl::context ctx = on->a.context();
    const auto a = std::make_shared<Format>(scl::csr_matrix(ctx, *on->host));
    const auto c = scl::multiply(*a, *a);
    return on->product.checked({[a] { (void)scl::multiply(*a, *a); }, [ctx] { ctx.finish(); },
                                [&] { return on->times_x(c); }, 0,
                                [&] { return checksums_of(c); }});
}

timed_call prepare_values(const shared_operands<double>& on) {
    const scl::spgemm_plan plan(on->a, on->b());
    const auto c = std::make_shared<scl::csr_matrix<double>>(plan.multiply(on->a, on->b()));
    scl::scale_rows(scl::vector<double>(c->context(), c->rows()), *c);
    return on->product.checked({[=] { plan.multiply(on->a, on->b(), *c); },
                                [c] { c->context().finish(); }, [=] { return on->times_x(*c); },
                                plan.bytes(), [c] { return checksums_of(*c); }},
                               c->bytes());
}

timed_call prepare_transpose(const shared_operands<double>& on) {
    const auto afresh = [on] {
        storage_of(on->a).arrays().pattern.cache->transposed = nullptr;
        return scl::transpose(on->a);
    };
    return on->transpose.checked({afresh, [on] { on->a.context().finish(); },
                                  [=] { return on->times_x(afresh()); }, 0,
                                  [=] { return checksums_of(afresh()); }});
}

template <class Value, class Prepare>
void add(const scl::context& ctx, const named_matrix& a, const std::string& operation,
         const std::string& by, Prepare prepare) {
    add_benchmark(operation + type_suffix<Value> + "/" + a.name + "/" + by, a.set,
                  [=] { return prepare(operands_for<operands<Value>>(ctx, a)); });
}

template <class Value>
void add_peers(const scl::context& ctx, const named_matrix& a, const std::string& operation,
               const std::vector<product_implementation<Value>>& peers) {
    for (const product_implementation<Value>& by : peers)
        add<Value>(ctx, a, operation, by.name, [by](const shared_operands<Value>& on) {
            on->a.context().release_scratch();
            return on->product.checked(by.prepare(on->given()));
        });
}

template <class Value>
void add_products(const scl::context& ctx, const named_matrix& a) {
    add<Value>(ctx, a, "spgemm", "sparsecl-csr", prepare_product<Value>);
#ifdef WITH_CUSPARSE
    add_peers(ctx, a, "spgemm", cusparse_spgemm<Value>(ctx.device().name));
#endif
}

} // namespace

void add_spgemm(const scl::context& ctx, const named_matrix& a) {
    add_products<double>(ctx, a);
    if (a.set.ends_with("-varied")) return;
    add<double>(ctx, a, "spgemm-reuse", "sparsecl-csr", prepare_values);
#ifdef WITH_CUSPARSE
    add_peers(ctx, a, "spgemm-reuse", cusparse_spgemm_reuse(ctx.device().name));
#endif
    if (a.set == "mesh")
        for_each_core_format([&]<class Format>(const char* name, std::type_identity<Format>) {
            add<double>(ctx, a, "spgemm-in-place", name, prepare_in_format<Format>);
        });
    if (a.is_brief()) return;
    add<double>(ctx, a, "transpose", "sparsecl-csr", prepare_transpose);
#ifdef WITH_CUSPARSE
    for (const implementation<double>& by : cusparse_transpose(ctx.device().name))
        add<double>(ctx, a, "transpose", by.name, [by](const shared_operands<double>& on) {
            return on->transpose.checked(by.prepare(on->left));
        });
#endif
#ifdef WITH_VIENNACL
    // Its kernels are written for warps, and overwrite the host's memory on PoCL.
    if (ctx.device().is_gpu) add_peers(ctx, a, "spgemm", viennacl_spgemm(ctx.device().id));
#endif
    if (a.set == "product" || a.set == "other") add_products<float>(ctx, a);
}

} // namespace bench
