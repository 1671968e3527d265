// A matrix of a run as an undirected graph with positive weights, and checks of results on the
// host.
#pragma once

#include "harness.hpp"

#include <future>
#include <numeric>

namespace bench {

class known_graph {
public:
    known_graph(const scl::context& ctx, const named_matrix& named)
        : a(undirected(scl::csr_matrix(ctx, *named.matrix))), host_(a.to_host()),
          x_(random_vector<double>(host_.rows)), given{host_.rows,        host_.cols,
                                                       host_.row_offsets, host_.columns,
                                                       host_.values,      x_},
          labels(host_.rows) {
        find_components();
        std::vector<std::size_t> sizes(host_.rows);
        for (const double label : labels) ++sizes[static_cast<std::size_t>(label)];
        const auto largest =
            static_cast<double>(std::max_element(sizes.begin(), sizes.end()) - sizes.begin());
        for (scl::detail::models::random_stream random(5); sources.size() < 8;)
            if (const std::size_t v = random.below(host_.rows); labels[v] == largest)
                sources.push_back(v);
    }

    /// With positive weights, lengths are the least if each is its best neighbour's plus the edge.
    void check_paths(const std::vector<double>& lengths, std::size_t source,
                     bool is_weighted) const {
        for_each_vertex([&](std::size_t i) {
            double least = i == source ? 0 : HUGE_VAL;
            for (std::size_t k = given.begin(i); k < given.begin(i + 1); ++k)
                least = std::min(least, lengths[column(k)] + (is_weighted ? host_.values[k] : 1));
            if (lengths[i] != least) require(false, "a wrong length at " + std::to_string(i));
            return 0;
        });
    }

    void check_pagerank_step(const std::vector<double>& before,
                             const std::vector<double>& after) const {
        for_each_vertex([&](std::size_t i) {
            double rank = 0.15 / static_cast<double>(host_.rows);
            for (std::size_t k = given.begin(i); k < given.begin(i + 1); ++k)
                rank += 0.85 * before[column(k)] / static_cast<double>(degree(column(k)));
            if (!(std::abs(after[i] - rank) <= 1e-9 * rank))
                require(false, "a wrong rank at " + std::to_string(i));
            return 0;
        });
    }

    [[nodiscard]] std::int64_t triangles() const {
        if (triangles_ >= 0) return triangles_;
        std::vector<std::vector<std::uint32_t>> above(host_.rows);
        for_each_vertex([&](std::size_t i) {
            for (std::size_t k = given.begin(i); k < given.begin(i + 1); ++k)
                if (std::pair(degree(column(k)), column(k)) > std::pair(degree(i), i))
                    above[i].push_back(static_cast<std::uint32_t>(column(k)));
            return 0;
        });
        return triangles_ = for_each_vertex(
                   [&, is_near = std::vector<bool>(host_.rows)](std::size_t i) mutable {
                       std::int64_t count = 0;
                       for (const std::uint32_t j : above[i]) is_near[j] = true;
                       for (const std::uint32_t j : above[i])
                           for (const std::uint32_t k : above[j]) count += is_near[k] ? 1 : 0;
                       for (const std::uint32_t j : above[i]) is_near[j] = false;
                       return count;
                   });
    }

    scl::csr_matrix<double> a;

private:
    static scl::csr_matrix<double> undirected(const scl::csr_matrix<double>& from) {
        return scl::map({"weight", "fabs(x)"}, scl::add(from, scl::transposed(from)));
    }

    [[nodiscard]] std::size_t column(std::size_t k) const {
        return static_cast<std::size_t>(host_.columns[k]);
    }
    [[nodiscard]] std::size_t degree(std::size_t i) const {
        return given.begin(i + 1) - given.begin(i);
    }

    /// The sum of what `visit` returns. Each thread has a copy of it.
    template <class Visit>
    std::int64_t for_each_vertex(const Visit& visit) const {
        std::vector<std::future<std::int64_t>> parts(
            std::max(std::thread::hardware_concurrency(), 1U));
        for (std::size_t t = 0; t < parts.size(); ++t)
            parts[t] = std::async(std::launch::async, [&, t, own = visit]() mutable {
                std::int64_t sum = 0;
                for (std::size_t i = t; i < host_.rows; i += parts.size()) sum += own(i);
                return sum;
            });
        std::int64_t total = 0;
        for (auto& part : parts) total += part.get();
        return total;
    }

    void find_components() {
        std::vector<std::size_t> parents(host_.rows);
        std::iota(parents.begin(), parents.end(), 0);
        const auto root = [&](std::size_t v) {
            while (parents[v] != v) v = parents[v] = parents[parents[v]];
            return v;
        };
        for (std::size_t i = 0; i < host_.rows; ++i)
            for (std::size_t k = given.begin(i); k < given.begin(i + 1) && column(k) < i; ++k) {
                const auto [low, high] = std::minmax({root(i), root(column(k))});
                parents[high] = low;
            }
        for (std::size_t i = 0; i < host_.rows; ++i) labels[i] = static_cast<double>(root(i));
    }

    scl::host_csr<double> host_;
    std::vector<double> x_;
    mutable std::int64_t triangles_ = -1;

public:
    problem<double> given;
    /// The least vertex of each one's component.
    std::vector<double> labels;
    /// Seeded, in the largest component.
    std::vector<std::size_t> sources;
};

} // namespace bench
