// C = A B for a dense B.
#include "known_product.hpp"

namespace bench {
namespace {

template <class Value>
prepared<Value> prepare_ours(const std::shared_ptr<const known_product<Value>>& known,
                             dense_shape shape) {
    const scl::context ctx = known->a.context();
    const auto order = shape.by_row ? scl::layout::row_major : scl::layout::column_major;
    const auto b = scl::dense_matrix<Value>(ctx, known->a.cols(), shape.columns, order).view();
    const auto c = scl::dense_matrix<Value>(ctx, known->a.rows(), shape.columns, order).view();
    for (std::size_t j = 0; j < shape.columns; ++j)
        scl::axpby(static_cast<Value>(dense_shape::scale(j)), known->x, 0, b.column(j));
    const auto result = [=] {
        scl::vector<Value> y(ctx, c.rows());
        for (std::size_t j = 0; j < shape.columns; ++j)
            scl::axpby(static_cast<Value>(shape.weight(j)), c.column(j), 1, y);
        return y.to_host();
    };
    return {[=] { scl::multiply(known->a, b, c); }, [ctx] { ctx.finish(); }, result};
}

template <class Value>
void add_shape(const scl::context& ctx, const named_matrix& a, dense_shape shape) {
    const std::string name =
        scl::detail::join({"spmm", shape.columns, shape.by_row ? "" : "-by-column",
                           type_suffix<Value>, "/", a.name, "/"});
    add_benchmark(name + "sparsecl-csr", a.set, [=] {
        const auto known = known_product<Value>::of(ctx, a);
        return known->checked(prepare_ours(known, shape), shape.columns);
    });
#ifdef WITH_CUSPARSE
    for (const implementation<Value>& by :
         cusparse_spmm<Value>(ctx.device().name, shape, formats_for(*a.matrix)))
        add_benchmark(name + by.name, a.set, [=] {
            const auto known = known_product<Value>::of(ctx, a);
            return known->checked(by.prepare(known->given), shape.columns);
        });
#endif
}

} // namespace

void add_spmm(const scl::context& ctx, const named_matrix& a) {
    if (a.set == "real" || a.set == "blocks" || a.set == "mesh") return;
    add_shape<double>(ctx, a, {16, true});
    if (a.is_brief()) return;
    for (const dense_shape shape : {dense_shape{4, true}, {64, true}, {16, false}})
        add_shape<double>(ctx, a, shape);
    add_shape<float>(ctx, a, {16, true});
}

} // namespace bench
