// y = A x in every format, in double and float, and the set-up that comes before it.
#include "known_product.hpp"

namespace bench {
namespace {

using scl::detail::join;
using scl::detail::storage_of;

/// The product in the format that `convert` gives and, in double, the conversion and a refresh.
template <class Value, class Convert>
void add_format(const scl::context& ctx, const std::string& operation, const named_matrix& a,
                const std::string& format, Convert convert) {
    const std::string name = join({"/", a.name, "/sparsecl-", format});
    const auto finish = [ctx] { ctx.finish(); };
    using matrix_type = decltype(convert(std::declval<scl::csr_matrix<Value>>()));
    const auto checked = [=](const std::shared_ptr<const known_product<Value>>& known,
                             const std::shared_ptr<matrix_type>& matrix) {
        const auto y = std::make_shared<scl::vector<Value>>(ctx, matrix->rows());
        return known->checked({[=] { scl::multiply(*matrix, known->x, *y); }, finish,
                               [y] { return y->to_host(); }, storage_of(*matrix).bytes().streamed});
    };
    add_benchmark(operation + name, a.set, [=] {
        const auto known = known_product<Value>::of(ctx, a);
        return checked(known, std::make_shared<matrix_type>(convert(known->a)));
    });
    if (operation != "spmv" || a.set == "real" || a.set.ends_with("-varied") || format == "csr")
        return;
    add_benchmark("convert" + name, a.set, [=]() -> timed_call {
        return {[convert, known = known_product<Value>::of(ctx, a)] { convert(known->a); }, finish};
    });
    add_benchmark("refresh" + name, a.set, [=]() -> timed_call {
        const auto known = known_product<Value>::of(ctx, a);
        const auto matrix = std::make_shared<matrix_type>(convert(doubled(known->a)));
        const auto refresh = [=] { matrix->refresh(known->a); };
        refresh();
        checked(known, matrix);
        return {refresh, finish};
    });
}

void add_named_formats(const scl::context& ctx, const named_matrix& a, const suitable& formats) {
    const auto add = [&]<class Matrix>(std::type_identity<Matrix>, const char* format) {
        add_format<double>(ctx, "spmv", a, format, [](const auto& csr) { return Matrix(csr); });
    };
    using std::type_identity;
    add(type_identity<scl::coo_matrix<double>>(), "coo");
    add(type_identity<scl::hyb_matrix<double>>(), "hyb");
    if (a.matrix->rows == a.matrix->cols) add(type_identity<scl::mcsr_matrix<double>>(), "mcsr");
    if (formats.ell) add(type_identity<scl::ell_matrix<double>>(), "ell");
    if (formats.sell) add(type_identity<scl::sell_matrix<double>>(), "sell");
    if (formats.ell) add(type_identity<scl::cached_ell_matrix<double>>(), "cached_ell");
    if (formats.side > 1) add(type_identity<scl::bsr_matrix<double>>(), "bsr");
    if (formats.side > 1 && formats.ell)
        add(type_identity<scl::block_ell_matrix<double>>(), "block_ell");
}

timed_call prepare_analysis(const scl::context& ctx, const named_matrix& a) {
    const auto known = known_product<double>::of(ctx, a);
    const auto analyse = [known] {
        const scl::detail::csr_storage& storage = storage_of(known->a);
        const problem<double>& given = known->given;
        const scl::detail::host_pattern host(given.rows, given.cols, std::span(given.row_offsets),
                                             std::span(given.columns));
        storage.pattern.record().longest = host.longest_row_if_few();
        const scl::detail::csr_spmv_plan plan(storage.arrays().pattern, storage.values.type());
    };
    const auto extra = static_cast<double>(storage_of(known->a).plan.bytes());
    return {analyse,
            [ctx] { ctx.finish(); },
            {{"extra_memory", extra / static_cast<double>(known->csr_bytes())}}};
}

template <class Value>
void add_products(const scl::context& ctx, const std::string& operation, const named_matrix& a,
                  const suitable& formats) {
    add_format<Value>(ctx, operation, a, "csr", [](const auto& csr) { return csr.clone(); });
    add_format<Value>(ctx, operation, a, "auto",
                      [](const auto& csr) { return scl::optimize(csr); });
    implementations<Value> peers;
#ifdef WITH_CUSPARSE
    append(peers, cusparse_spmv<Value>(ctx.device().name, formats));
#endif
#ifdef WITH_VIENNACL
    if (!a.is_brief()) append(peers, viennacl_spmv<Value>(ctx.device().id));
#endif
    if (std::same_as<Value, double> && !a.is_brief()) {
        add_benchmark("spmv-analysis/" + a.name + "/sparsecl-csr", a.set,
                      [=] { return prepare_analysis(ctx, a); });
        if (a.set != "real") add_named_formats(ctx, a, formats);
#ifdef WITH_VIENNACL
        if constexpr (std::same_as<Value, double>)
            if (a.set != "real" && a.set != "blocks")
                append(peers, viennacl_formats(ctx.device().id, formats));
#endif
    }
    for (const implementation<Value>& by : peers)
        add_benchmark(join({operation, "/", a.name, "/", by.name}), a.set, [=] {
            const auto known = known_product<Value>::of(ctx, a);
            return known->checked(by.prepare(known->given));
        });
}

} // namespace

suitable formats_for(const scl::host_csr<double>& a) {
    const auto length = [&](std::size_t row) {
        return static_cast<std::size_t>(a.row_offsets[row + 1] - a.row_offsets[row]);
    };
    std::size_t longest = 0;
    std::size_t sell_slots = 0;
    for (std::size_t top = 0; top < a.rows; top += 32) {
        std::size_t width = 0;
        for (std::size_t i = top; i < std::min(top + 32, a.rows); ++i)
            width = std::max(width, length(i));
        longest = std::max(longest, width);
        sell_slots += 32 * width;
    }
    const auto has_full_cells = [&](std::size_t side) {
        for (std::size_t i = 0, k = 0; i < a.rows; ++i) {
            const std::size_t top = i / side * side;
            if (length(i) != length(top) || length(i) % side != 0) return false;
            const std::int32_t* const first = a.columns.data() + a.row_offsets[top];
            for (std::size_t j = 0; j < length(i); ++j)
                if (static_cast<std::size_t>(a.columns[k++]) !=
                    static_cast<std::size_t>(first[j / side * side]) / side * side + j % side)
                    return false;
        }
        return a.rows % side == 0 && a.cols % side == 0;
    };
    std::size_t side = 64;
    while (side > 1 && !has_full_cells(side)) --side;
    return {longest * a.rows <= 2 * a.nnz(), sell_slots <= 3 * a.nnz(), side,
            a.rows == a.cols && 50 * sell_slots > 51 * a.nnz()};
}

void add_spmv(const scl::context& ctx, const named_matrix& a) {
    const suitable formats = formats_for(*a.matrix);
    if (a.set != "blocks" && !a.is_brief()) add_products<float>(ctx, "spmv-float", a, formats);
    add_products<double>(ctx, "spmv", a, formats);
}

} // namespace bench
