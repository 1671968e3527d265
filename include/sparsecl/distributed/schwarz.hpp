// Restricted additive Schwarz, with any preconditioner on the subdomains.
#pragma once

#include "../preconditioners/subdomains.hpp"
#include "solve.hpp"

namespace sparsecl::distributed {

/// With overlap it is not symmetric, so it is for gmres, bicgstab and idr.
template <floating_value Value, detail::preconditioner_for<Value> Inner>
class schwarz : public detail::mpi::collective_handle<Value> {
public:
    using library_type = schwarz;

    /// make(block) returns the preconditioner of a rank's subdomain, which is a csr_matrix.
    template <class Make>
    schwarz(const matrix<Value>& a, Make make, std::size_t overlap = 1)
        : schwarz::collective_handle(a.row_parts()) {
        using namespace detail;
        mpi::require_partition(a.column_parts(), a.row_parts(),
                               "for Schwarz's method, the matrix's columns");
        a.comm().together([&] {
            require_same_numbers(mpi::group_of(a.comm()), {static_cast<double>(overlap)},
                                 "the ranks ask for different overlaps");
            const csr_arrays rows = mpi::blocks_of(a).joined();
            pattern_ = rows.pattern;
            domain_ = row_space(pattern_).map->neighbourhood(pattern_, overlap, 1);
            take(new_shared<Inner>(make(block_of(rows))));
        });
    }

    /// Takes the values of a matrix with the same pattern.
    void refresh(const matrix<Value>& a) {
        using namespace detail;
        mpi::require_partition(a.row_parts(), this->parts_, "the matrix");
        a.comm().together([&] {
            const auto refreshed = new_shared<Inner>(*inner_);
            refreshed->refresh(block_of(in_pattern(pattern_, mpi::blocks_of(a).joined())));
            take(refreshed);
        });
    }

private:
    [[nodiscard]] csr_matrix<Value> block_of(const detail::csr_arrays& rows) const {
        return detail::result_like<csr_matrix<Value>>(detail::subdomain_of(rows, *domain_));
    }

    void take(const std::shared_ptr<const Inner>& inner) {
        using namespace detail;
        const communicator& comm = this->parts_.comm();
        this->inside_ = comm.together([&] {
            return moved_to(domain_, row_space(pattern_).map,
                            guarded(mpi::group_of(comm),
                                    mpi::fitting<Value>(inner, comm.context(), domain_->size)));
        });
        inner_ = inner;
    }

    detail::csr_pattern pattern_;
    detail::map_ptr domain_;
    std::shared_ptr<const Inner> inner_;
};

template <class Value, class Make>
schwarz(const matrix<Value>&, Make, std::size_t = 1)
    -> schwarz<Value, std::invoke_result_t<Make&, csr_matrix<Value>>>;

} // namespace sparsecl::distributed
