#include "support/catch.hpp"
#include "support/device.hpp"
#include "support/values.hpp"

#include <sparsecl/primitives/scan.hpp>
#include <sparsecl/primitives/sort.hpp>

#include <numeric>

namespace detail = scl::detail;

namespace {

template <class Index>
detail::buffer on_device(const std::vector<Index>& list) {
    return detail::buffer::from_host(test::context(), detail::tag_of<Index>, list.size(),
                                     list.data());
}

template <class Index>
void check_primitives(std::size_t n, std::size_t bound) {
    INFO(n << " keys below " << bound);
    test::random random(n);
    std::vector<Index> keys(n);
    for (Index& key : keys) key = static_cast<Index>(random.below(bound));
    std::vector<Index> order(n);
    std::iota(order.begin(), order.end(), 0);
    std::stable_sort(order.begin(), order.end(), [&](Index a, Index b) {
        return keys[static_cast<std::size_t>(a)] < keys[static_cast<std::size_t>(b)];
    });
    CHECK((detail::sort(on_device(keys), bound).order.template to_host<Index>() == order));

    std::vector<Index> flags(n + 1, 1);
    std::vector<Index> set;
    for (std::size_t i = 0; i < n; ++i) {
        flags[i] = keys[i] % 2;
        if (flags[i] != 0) set.push_back(static_cast<Index>(i));
    }
    const detail::buffer places = on_device(flags);
    CHECK((detail::compact(places).to_host<Index>() == set));
    std::exclusive_scan(flags.begin(), flags.end(), flags.begin(), Index{0});
    CHECK((places.to_host<Index>() == flags));
}

} // namespace

TEST_CASE("scan, compact and sort match the standard library", "[formats][small]") {
    for (const std::size_t n : {0U, 1U, 3U, 4U, 5U, 257U}) check_primitives<std::int32_t>(n, 129);
    check_primitives<std::int64_t>(300, std::size_t{1} << 40U);
}

TEST_CASE("scan, compact and sort span many groups", "[formats]") {
    for (const std::size_t bound : {1U, 128U, 2'000'000'000U})
        check_primitives<std::int32_t>(300'001, bound);
    if (test::is_full_run) check_primitives<std::int64_t>(3'000'000, 20'000);
}

TEST_CASE("a scan tells a total that its indices cannot hold", "[formats]") {
    CHECK(detail::scan_to_total(on_device(std::vector(5001, INT32_MAX))) ==
          5000 * std::size_t{INT32_MAX});
}
