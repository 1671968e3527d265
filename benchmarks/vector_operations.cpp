// Operations on long vectors of doubles. The copy gives the rate that the others are held against.
#include "harness.hpp"

namespace bench {
namespace {

constexpr std::size_t length = std::size_t{1} << 26U;

using vector = scl::vector<double>;

/// `operation` moves `passes` vectors. From x = 3 and y = 2 it must return `expected` or fill y
/// with it.
template <class Operation>
void add(const scl::context& ctx, const std::string& name, std::size_t passes, Operation operation,
         double expected) {
    add_benchmark(name + "/" + std::to_string(length) + "/sparsecl-vector", "vector",
                  [=]() -> timed_call {
                      const auto x = std::make_shared<vector>(ctx, length);
                      const auto y = std::make_shared<vector>(ctx, length);
                      scl::fill(*x, 3);
                      scl::fill(*y, 2);
                      if constexpr (std::is_void_v<decltype(operation(*x, *y))>) {
                          operation(*x, *y);
                          require(y->to_host() == std::vector(length, expected), "wrong elements");
                      } else {
                          require(operation(*x, *y) == expected, "wrong result");
                      }
                      return {[=] { operation(*x, *y); },
                              [ctx] { ctx.finish(); },
                              {{"bytes", static_cast<double>(passes * length * sizeof(double))}}};
                  });
}

/// The driver's own copy, so that the yardstick does not depend on our kernels.
void driver_copy(const vector& x, vector& y) {
    using scl::detail::access;
    scl::detail::check(clEnqueueCopyBuffer(x.context().queue(), access::inside(x).memory(),
                                           access::inside(y).memory(), 0, 0,
                                           length * sizeof(double), 0, nullptr, nullptr),
                       "clEnqueueCopyBuffer");
}

} // namespace

void add_vector_operations(const scl::context& ctx) {
    const auto n = static_cast<double>(length);
    add(ctx, "driver-copy", 2, driver_copy, 3);
    add(
        ctx, "copy", 2, [](const vector& x, vector& y) { scl::copy(x, y); }, 3);
    add(
        ctx, "axpby", 3, [](const vector& x, vector& y) { scl::axpby(2, x, 0.5, y); }, 7);
    add(
        ctx, "dot", 2, [](const vector& x, vector& y) { return scl::dot(x, y); }, 6 * n);
    add(
        ctx, "norm2", 1, [](const vector& x, vector&) { return scl::norm2(x); }, 3 * std::sqrt(n));
}

} // namespace bench
