// A user's operators: on long vectors beside the copy, and in SpMV beside plus and times.
#include "known_product.hpp"

namespace bench {
namespace {

using scl::detail::join;

template <class Value>
void add_on_vectors(const scl::context& ctx, const std::string& type) {
    constexpr std::size_t bytes = std::size_t{1} << 29U;
    constexpr std::size_t length = bytes / sizeof(Value);
    const auto threes = [=] {
        auto x = std::make_shared<scl::vector<Value>>(ctx, length);
        scl::fill(*x, 3);
        return x;
    };
    const auto name = [&](const char* operation) {
        return join({operation, "-", type, "/", length, "/sparsecl-vector"});
    };
    add_benchmark(name("map"), "operator", [=]() -> timed_call {
        const scl::unary_operator op("clipped", "fmin(a * x * x, b)", {{"a", 0.5}, {"b", 9.0}});
        const auto x = threes();
        const auto y = threes();
        scl::map(op, *x, *y);
        require(y->to_host() == std::vector<Value>(length, 4.5), "wrong elements");
        return {[=] { scl::map(op, *x, *y); }, [ctx] { ctx.finish(); }, {{"bytes", 2.0 * bytes}}};
    });
    add_benchmark(name("reduce"), "operator", [=]() -> timed_call {
        const scl::monoid largest({"largest magnitude", "fmax(fabs(x), fabs(y))"}, 0);
        const auto x = threes();
        scl::fill(x->view(length / 3, 1), -5);
        require(scl::reduce(largest, *x) == 5, "wrong result");
        return {.enqueue = [=] { (void)scl::reduce(largest, *x); },
                .counters = {{"bytes", 1.0 * bytes}}};
    });
}

/// y[i] = the largest of min(a(i, j), x[j] - toll): the widest path, with a parameter.
void check_widest(const scl::host_csr<double>& a, const std::vector<double>& x,
                  const std::vector<double>& y, double toll) {
    for (std::size_t i = 0, k = 0; i < a.rows; ++i) {
        double widest = -HUGE_VAL;
        for (; k < static_cast<std::size_t>(a.row_offsets[i + 1]); ++k)
            widest = std::max(
                widest, std::min(a.values[k], x[static_cast<std::size_t>(a.columns[k])] - toll));
        if (y[i] != widest) require(false, "wrong in row " + std::to_string(i));
    }
}

template <class Convert>
void add_in_format(const scl::context& ctx, const named_matrix& a, const std::string& format,
                   Convert convert) {
    add_benchmark(join({"semiring/", a.name, "/sparsecl-", format}), a.set, [=]() -> timed_call {
        constexpr double toll = 6;
        const scl::semiring widest({{"wider", "y > x ? y : x"}, -HUGE_VAL},
                                   {"narrower", "y - toll < x ? y - toll : x", {{"toll", toll}}});
        const auto known = known_product<double>::of(ctx, a);
        const auto matrix = std::make_shared<decltype(convert(known->a))>(convert(known->a));
        const auto y = std::make_shared<scl::vector<double>>(ctx, matrix->rows());
        const auto product = [=] { scl::multiply(widest, *matrix, known->x, *y); };
        product();
        check_widest(*a.matrix, known->given.input, y->to_host(), toll);
        return {product, [ctx] { ctx.finish(); }};
    });
}

} // namespace

void add_operators(const scl::context& ctx) {
    add_on_vectors<double>(ctx, "double");
    add_on_vectors<float>(ctx, "float");
}

void add_semiring(const scl::context& ctx, const named_matrix& a) {
    add_in_format(ctx, a, "csr", [](const auto& csr) { return csr.clone(); });
    add_in_format(ctx, a, "auto", [](const auto& csr) { return scl::optimize(csr); });
}

} // namespace bench
