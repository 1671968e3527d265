// Adds a global coarse correction to a preconditioner that sees only each rank's part.
#pragma once

#include "coarse_space.hpp"
#include "solve.hpp"

namespace sparsecl::distributed {

/// Corrects on the coarse space, applies `Fine` to what is left, and corrects again. So it is
/// symmetric and definite if A and `Fine` are. It keeps A's blocks alive, and reads their values.
template <floating_value Value, detail::preconditioner_for<Value> Fine>
class two_level : public detail::mpi::collective_handle<Value> {
public:
    using library_type = two_level;

    /// Each rank groups its rows into at most `coarse_rows` aggregates, by default 16,384.
    two_level(const matrix<Value>& a, Fine fine, std::size_t coarse_rows = 0)
        : two_level::collective_handle(checked_parts(a)) {
        const detail::operator_ptr own = checked(std::move(fine));
        groups_ = a.comm().together([&] {
            constexpr std::size_t usual = 16'384;
            return detail::mpi::group_rows<Value>(*detail::mpi::blocks_of(a).local,
                                                  coarse_rows != 0 ? coarse_rows : usual);
        });
        assemble_cycle(a, own);
    }

    /// For a matrix with the same partition, and a `fine` for its values. The aggregates stay.
    void refresh(const matrix<Value>& a, Fine fine) {
        detail::mpi::require_partition(checked_parts(a), this->parts_, "the matrix");
        assemble_cycle(a, checked(std::move(fine)));
    }

private:
    [[nodiscard]] detail::operator_ptr checked(Fine fine) const {
        const partition& parts = this->parts_;
        return parts.comm().together([&] {
            return detail::mpi::fitting<Value>(detail::new_shared<const Fine>(std::move(fine)),
                                               parts.comm().context(), parts.count());
        });
    }

    /// It is multigrid's cycle with the roles exchanged: the coarse correction comes first and
    /// last, where a smoother would.
    void assemble_cycle(const matrix<Value>& a, const detail::operator_ptr& fine) {
        using namespace detail;
        const operator_ptr whole = as_operator(a);
        const auto coarse =
            new_shared<stationary_iteration>(whole, mpi::coarse_correction(a, groups_), 1U);
        this->inside_ = new_shared<multigrid::two_grid_cycle>(
            whole, coarse, agreed_preconditioner(mpi::several(a.comm()), fine));
    }

    static const partition& checked_parts(const matrix<Value>& a) {
        (void)detail::mpi::blocks_of(a); // throws if it has been moved from
        detail::mpi::require_partition(a.column_parts(), a.row_parts(),
                                       "for a coarse correction, the matrix's columns");
        return a.row_parts();
    }

    detail::mpi::row_groups groups_{};
};

} // namespace sparsecl::distributed
