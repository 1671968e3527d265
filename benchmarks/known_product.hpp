// A matrix of a run with its x and A x, made once for all the implementations that are timed on it.
#pragma once

#include "harness.hpp"

namespace bench {

template <class Value>
class known_product {
public:
    static std::shared_ptr<const known_product> of(const scl::context& ctx, const named_matrix& a) {
        return operands_for<known_product>(ctx, a);
    }

    known_product(const scl::context& ctx, const named_matrix& named)
        : host_(named.in<Value>()), x_(random_vector<Value>(host_->cols)), expected_(host_->rows),
          allowed_(host_->rows), given(problem_of(*host_, x_)), a(ctx, *host_), x(ctx, x_) {
        for_each_row(given.rows, [&](std::size_t i) {
            double magnitude = 0;
            for (std::size_t k = given.begin(i); k < given.begin(i + 1); ++k) {
                const double term = static_cast<double>(given.values[k]) *
                                    x_[static_cast<std::size_t>(given.columns[k])];
                expected_[i] += term;
                magnitude += std::abs(term);
            }
            using limits = std::numeric_limits<Value>;
            const auto length = static_cast<double>(given.begin(i + 1) - given.begin(i));
            allowed_[i] = 4 * std::sqrt(length) * limits::epsilon() * magnitude + limits::min();
        });
    }

    /// Runs the product once and checks it. The "bytes" are CSR's, with `columns` of x and y.
    [[nodiscard]] timed_call checked(const prepared<Value>& product,
                                     std::size_t columns = 1) const {
        product.enqueue();
        const std::vector<Value> y = product.result();
        for (std::size_t i = 0; i < given.rows; ++i)
            if (!(std::abs(y[i] - expected_[i]) <= allowed_[i] * static_cast<double>(columns)))
                require(false, "wrong in row " + std::to_string(i));
        const std::size_t dense = columns * (given.rows + given.cols) * sizeof(Value);
        return {product.enqueue,
                product.wait,
                {{"bytes", static_cast<double>(csr_bytes() + dense)},
                 {"own_bytes", static_cast<double>(product.own_bytes + dense)}}};
    }

    [[nodiscard]] std::size_t csr_bytes() const {
        return a.nnz() * (sizeof(Value) + 4) + (a.rows() + 1) * 4;
    }

private:
    std::shared_ptr<const scl::host_csr<Value>> host_;
    std::vector<Value> x_;
    std::vector<double> expected_;
    std::vector<double> allowed_;

public:
    problem<Value> given;
    scl::csr_matrix<Value> a;
    scl::vector<Value> x;
};

} // namespace bench
