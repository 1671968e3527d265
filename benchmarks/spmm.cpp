// C = A B for a dense B, in double.
#include "known_product.hpp"

namespace bench {
namespace {

prepared<double> prepare_ours(const std::shared_ptr<const known_product<double>>& known,
                              dense_shape shape) {
    const scl::context ctx = known->a.context();
    const auto order = shape.by_row ? scl::layout::row_major : scl::layout::column_major;
    const auto b = scl::dense_matrix<double>(ctx, known->a.cols(), shape.columns, order).view();
    const auto c = scl::dense_matrix<double>(ctx, known->a.rows(), shape.columns, order).view();
    for (std::size_t j = 0; j < shape.columns; ++j)
        scl::axpby(dense_shape::scale(j), known->x, 0, b.column(j));
    const auto result = [=] {
        scl::vector<double> y(ctx, c.rows());
        for (std::size_t j = 0; j < shape.columns; ++j)
            scl::axpby(shape.weight(j), c.column(j), 1, y);
        return y.to_host();
    };
    return {[=] { scl::multiply(known->a, b, c); }, [ctx] { ctx.finish(); }, result};
}

} // namespace

void add_spmm(const scl::context& ctx, const named_matrix& a) {
    if (a.set == "real" || a.set == "blocks") return;
    for (const dense_shape shape : {dense_shape{4, true}, {16, true}, {64, true}, {16, false}}) {
        const std::string name = scl::detail::join(
            {"spmm", shape.columns, shape.by_row ? "/" : "-by-column/", a.name, "/"});
        add_benchmark(name + "sparsecl-csr", a.set, [=] {
            const auto known = known_product<double>::of(ctx, a);
            return known->checked(prepare_ours(known, shape), shape.columns);
        });
#ifdef WITH_CUSPARSE
        for (const implementation<double>& by : cusparse_spmm(ctx.device().name, shape))
            add_benchmark(name + by.name, a.set, [=] {
                const auto known = known_product<double>::of(ctx, a);
                return known->checked(by.prepare(known->given), shape.columns);
            });
#endif
    }
}

} // namespace bench
