// Runs one check of check_device(): judges a call's result, and then times the call.
#pragma once

#include "../host/model_problems.hpp"
#include "../opencl/context.hpp"
#include "check_result.hpp"

#include <chrono>

namespace sparsecl::detail {

class examiner {
public:
    examiner(const context& owner, std::size_t most_entries,
             std::function<void(const check_result&)> progress)
        : ctx(owner), entries(most_entries), progress_(std::move(progress)) {}

    const context ctx;
    const std::size_t entries;
    std::vector<check_result> results;

    /// A model problem with about 1 / `divisor` of the entries.
    [[nodiscard]] std::string model(std::string_view family, double divisor = 1) const {
        const double wanted = static_cast<double>(entries) / divisor;
        const double size = family == "poisson2d"   ? std::sqrt(wanted / 5)
                            : family == "poisson3d" ? std::cbrt(wanted / 7)
                            : family == "box27"     ? std::cbrt(wanted / 27)
                            : family == "rmat"      ? std::log2(wanted / 16)
                                                    : wanted / 16;
        return join({family, ":", std::max<std::size_t>(static_cast<std::size_t>(size), 3)});
    }

    /// `check` makes the operands, and passes its call to measure().
    void run(std::string operation, const std::function<void()>& check) {
        results.push_back({std::move(operation)});
        try {
            check();
        } catch (const error& failure) {
            results.back().fault = failure.what();
        }
        if (progress_) progress_(results.back());
        ctx.release_scratch();
    }

    /// `error_of_result` is asked after the first call and after the last, and must be at most
    /// `allowed`. `call` returns its bytes.
    void measure(const std::function<double()>& call,
                 const std::function<double()>& error_of_result, double allowed) {
        check_result& result = results.back();
        const auto judge = [&] {
            const double found = error_of_result();
            if (!(found <= allowed)) result.fault = join({"its error is ", short_number(found)});
        };
        call();
        judge();
        constexpr double batch_seconds = 0.05;
        for (int calls = 1, round = 0; round < 2; ++round) {
            ctx.finish();
            const auto start = std::chrono::steady_clock::now();
            for (int k = 0; k < calls; ++k) result.bytes = call();
            ctx.finish();
            const std::chrono::duration<double> taken = std::chrono::steady_clock::now() - start;
            result.seconds = taken.count() / calls;
            calls = static_cast<int>(std::clamp(batch_seconds / result.seconds, 1.0, 200.0));
        }
        judge();
    }

private:
    std::function<void(const check_result&)> progress_;
};

/// Seeded, between 0.5 and 1.5.
template <class Value>
std::vector<Value> known_vector(std::size_t size) {
    models::random_stream random(7);
    std::vector<Value> x(size);
    for (Value& element : x) element = static_cast<Value>(0.5 + random.uniform());
    return x;
}

/// A vector that the host has computed, with the magnitudes of the terms in each element.
struct expected_vector {
    std::vector<double> values;
    std::vector<double> sizes;

    template <class Value>
    static expected_vector of(const std::vector<Value>& x) {
        return {{x.begin(), x.end()}, {x.begin(), x.end()}};
    }

    /// A, or its lower triangle, times this.
    template <class Value>
    [[nodiscard]] expected_vector times(const host_csr<Value>& a, bool only_lower = false) const {
        expected_vector y{std::vector<double>(a.rows), std::vector<double>(a.rows)};
        for (std::size_t i = 0, k = 0; i < a.rows; ++i)
            for (; k < static_cast<std::size_t>(a.row_offsets[i + 1]); ++k) {
                const auto j = static_cast<std::size_t>(a.columns[k]);
                if (only_lower && j > i) continue;
                y.values[i] += a.values[k] * values[j];
                y.sizes[i] += std::abs(a.values[k]) * sizes[j];
            }
        return y;
    }

    template <class Value>
    [[nodiscard]] std::vector<Value> rounded() const {
        return {values.begin(), values.end()};
    }

    /// The largest error of an element, relative to its size. NaN if any is.
    template <class Value>
    [[nodiscard]] double error_of(const std::vector<Value>& found) const {
        double worst = 0;
        for (std::size_t i = 0; i < values.size() && !std::isnan(worst); ++i)
            if (const double own = std::abs(found[i] - values[i]) / sizes[i]; !(own <= worst))
                worst = own;
        return worst;
    }
};

} // namespace sparsecl::detail
