// y = A x in double and float, and the analysis that comes before it.
#include "harness.hpp"

namespace bench {
namespace {

template <class Value>
void check_product(const problem<Value>& given, const std::vector<Value>& y) {
    for (std::size_t i = 0, k = 0; i < given.rows; ++i) {
        double sum = 0;
        double magnitude = 0;
        const auto length = static_cast<double>(given.row_offsets[i + 1] - given.row_offsets[i]);
        for (; k < static_cast<std::size_t>(given.row_offsets[i + 1]); ++k) {
            const double term = static_cast<double>(given.values[k]) *
                                given.input[static_cast<std::size_t>(given.columns[k])];
            sum += term;
            magnitude += std::abs(term);
        }
        using limits = std::numeric_limits<Value>;
        const double allowed =
            4 * std::sqrt(length) * limits::epsilon() * magnitude + limits::min();
        if (!(std::abs(y[i] - sum) <= allowed)) require(false, "wrong in row " + std::to_string(i));
    }
}

template <class Value>
double csr_bytes(const scl::host_csr<double>& a) {
    return static_cast<double>(a.nnz() * (sizeof(Value) + 4) + (a.rows + 1) * 4);
}

template <class Value>
timed_call prepare_product(const scl::host_csr<double>& a, const implementation<Value>& by) {
    const std::vector<Value> values(a.values.begin(), a.values.end());
    const std::vector<Value> x = random_vector<Value>(a.cols);
    const problem<Value> given{a.rows, a.cols, a.row_offsets, a.columns, values, x};
    const prepared<Value> product = by.prepare(given);
    product.enqueue();
    check_product(given, product.result());
    const double bytes =
        csr_bytes<Value>(a) + static_cast<double>((a.rows + a.cols) * sizeof(Value));
    return {product.enqueue,
            product.wait,
            {{"bytes", bytes}, {"entries", static_cast<double>(a.nnz())}}};
}

timed_call prepare_analysis(const scl::context& ctx, const scl::host_csr<double>& host) {
    const scl::csr_matrix a(ctx, host);
    const scl::detail::csr_storage storage = scl::detail::access::inside(a);
    const auto analyse = [storage, offsets = std::span(host.row_offsets)] {
        const scl::detail::csr_spmv_plan plan(storage.pattern, storage.values.type(),
                                              scl::detail::longest_row_if_few(offsets));
    };
    return {
        analyse,
        [ctx] { ctx.finish(); },
        {{"extra_memory", static_cast<double>(storage.plan.bytes()) / csr_bytes<double>(host)}}};
}

template <class Value>
void add_products(const scl::context& ctx, const std::string& operation, const named_matrix& a) {
    implementations<Value> all{in_sparsecl<Value>(
        ctx, [](device_operands<Value>& held) { scl::multiply(held.a, held.input, held.output); })};
#ifdef WITH_CUSPARSE
    append(all, cusparse_spmv<Value>(ctx.device().name));
#endif
#ifdef WITH_VIENNACL
    append(all, viennacl_spmv<Value>(ctx.device().id));
#endif
    for (const implementation<Value>& by : all)
        add_benchmark(scl::detail::join({operation, "/", a.name, "/", by.name}), a.set,
                      [a, by] { return prepare_product(*a.matrix, by); });
}

} // namespace

void add_spmv(const scl::context& ctx, const std::vector<named_matrix>& matrices) {
    for (const named_matrix& a : matrices) {
        add_products<double>(ctx, "spmv", a);
        add_products<float>(ctx, "spmv-float", a);
        add_benchmark("spmv-analysis/" + a.name + "/sparsecl-csr", a.set,
                      [ctx, a] { return prepare_analysis(ctx, *a.matrix); });
    }
}

} // namespace bench
