// Algebraic multigrid across ranks: the serial hierarchy, on levels that are spread over them.
#pragma once

#include "../amg/amg.hpp"
#include "../amg/rigid_body_modes.hpp"
#include "solve.hpp"

namespace sparsecl::distributed {

/// As sparsecl::amg. Its aggregates and levels do not depend on the partition, but for rounding.
template <floating_value Value>
class amg : public detail::mpi::collective_handle<Value> {
public:
    using library_type = amg;

    explicit amg(const matrix<Value>& a, const amg_options& options = {})
        : amg(a, options, nullptr) {}

    /// `near_null_space` has this rank's rows of the vectors.
    amg(const matrix<Value>& a, const dense_view<const Value>& near_null_space,
        const amg_options& options = {})
        : amg(a, options, &detail::access::inside(near_null_space)) {}

    /// Takes the values of a matrix with the same partition and pattern.
    void refresh(const matrix<Value>& a) { this->refresh_from(a); }

    /// Of all ranks. It needs no other one.
    [[nodiscard]] amg_summary summary() const { return detail::summary_of(this->held()); }

private:
    amg(const matrix<Value>& a, const amg_options& options, const detail::dense_block* near_null)
        : amg::collective_handle(a.row_parts()) {
        using namespace detail;
        this->inside_ = a.comm().together([&] {
            const auto number = [](auto value) { return static_cast<double>(value); };
            const auto& [block, aggregation, cycle, smoother, sweeps, strength, coarsest, levels,
                         coarsening, precision, gathered] = options;
            detail::check_options(options, a.rows(), near_null != nullptr);
            require_same_numbers(mpi::group_of(a.comm()),
                                 {number(block), number(aggregation), number(cycle),
                                  number(smoother), number(sweeps), strength, number(coarsest),
                                  number(levels), number(coarsening), number(precision),
                                  number(gathered), number(near_null != nullptr)},
                                 "the ranks ask for different options of multigrid, or only some "
                                 "have near-null vectors");
            return make_amg(*mpi::square_part_of(a), options, near_null);
        });
    }
};

template <class Value, detail::any_dense Vectors>
amg(const matrix<Value>&, const Vectors&, amg_options = {}) -> amg<Value>;

/// As sparsecl::rigid_body_modes() for this rank's nodes, but all ranks turn about the same point.
template <detail::any_dense Matrix>
requires floating_value<detail::value_of<Matrix>>
[[nodiscard]] auto rigid_body_modes(const communicator& comm, const Matrix& coordinates,
                                    std::size_t unknowns = 0) {
    using namespace detail;
    return access::wrap<dense_matrix<value_of<Matrix>>>(comm.together(
        [&] { return modes_of_nodes(block_of(coordinates), unknowns, &mpi::group_of(comm)); }));
}

} // namespace sparsecl::distributed
