// optimize(): the fastest lossless layout for a matrix on its device.
#pragma once

#include "../formats/matrix_base.hpp"
#include "../opencl/profiling.hpp"
#include "choice.hpp"

namespace sparsecl {

struct optimize_options {
    /// Builds and times every layout instead of trusting the model. The choice, and with it the
    /// last bits of a product, may then differ from run to run.
    bool timed_trials = false;
};

/// Holds the same entries as its source, bit for bit, and serves wherever a format does.
template <numeric_value Value, index_value Index = std::int32_t>
class optimized_matrix : public detail::matrix_base<optimized_matrix<Value, Index>,
                                                    detail::sparse_storage, Value, Index> {
    using base = typename optimized_matrix::matrix_base;

public:
    /// The layout in a line of text, meant for people. Waits.
    [[nodiscard]] std::string description() const {
        return detail::storage_of(*this).description();
    }

private:
    friend detail::access;
    explicit optimized_matrix(std::shared_ptr<detail::sparse_storage> inside)
        : base(std::move(inside)) {}
};

/// Waits.
template <detail::sparse_format A>
auto optimize(const A& a, const optimize_options& options = {}) {
    const profile_scope scope(a.context(), "optimize");
    const detail::csr_arrays from = detail::storage_of(a).arrays();
    return detail::access::wrap<optimized_matrix<detail::value_of<A>, detail::index_of<A>>>(
        options.timed_trials ? detail::fastest_by_trial(from) : detail::fastest_by_model(from));
}

} // namespace sparsecl
