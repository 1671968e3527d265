// Adds a global coarse correction to a preconditioner that sees only each rank's part.
#pragma once

#include "coarse_space.hpp"
#include "solve.hpp"

namespace sparsecl::distributed {

/// Corrects on the coarse space, applies `Fine` to what is left, and corrects again. So it is
/// symmetric and definite if A and `Fine` are. It keeps A's blocks alive, and reads their values.
template <floating_value Value, detail::preconditioner_for<Value> Fine>
class two_level {
public:
    /// Each rank groups its rows into at most `coarse_rows` aggregates. Every rank solves for those
    /// of all, so by default they are 16,384, or fewer if that makes more than a million in all.
    two_level(const matrix<Value>& a, Fine fine, std::size_t coarse_rows = 0)
        : parts_(checked_parts(a)), fine_(std::move(fine)), a_(detail::access::inside(a)),
          groups_(a.comm().together([&] {
              require_fit(fine_);
              const auto usual =
                  static_cast<std::size_t>(std::clamp((1 << 20) / a.comm().size(), 1, 16'384));
              return detail::mpi::group_rows<Value>(*a_.local,
                                                    coarse_rows != 0 ? coarse_rows : usual);
          })),
          coarse_(std::make_shared<detail::mpi::coarse_space<Value>>(a, groups_)) {}

    [[nodiscard]] std::size_t rows() const { return parts_.count(); }
    [[nodiscard]] const sparsecl::context& context() const { return parts_.comm().context(); }

    /// For a matrix with the same partition, and a `fine` for its values. The aggregates stay.
    void refresh(const matrix<Value>& a, Fine fine) {
        detail::mpi::require_partition(checked_parts(a), parts_, "the matrix");
        parts_.comm().together([&] { require_fit(fine); });
        coarse_ = std::make_shared<detail::mpi::coarse_space<Value>>(a, groups_);
        a_ = detail::access::inside(a);
        fine_ = std::move(fine);
    }

    /// z = M^-1 r, on this rank's elements. Collective.
    void operator()(const vector_view<const Value>& given, const vector_view<Value>& result) const {
        using namespace detail;
        if (!coarse_) fail_moved_from();
        const strided z = range_of(result);
        mpi::require_own_parts(parts_, range_of(given), z);
        const strided r = apart_from(range_of(given), z);
        const auto residual = [&] {
            strided left = scratch_copy(r);
            a_.multiply({scalar(Value{-1}), z, scalar(Value{1}), left});
            return left;
        };
        fill_range(z, scalar(Value{}));
        coarse_->correct(r, z);
        const strided step = scratch_like(z);
        mpi::guarded(mpi::group_of(parts_), preconditioner_map<Value>(fine_))
            .apply(residual(), step);
        axpby_range(scalar(Value{1}), step, scalar(Value{1}), z);
        coarse_->correct(residual(), z);
    }

private:
    void require_fit(const Fine& fine) const {
        using namespace detail;
        require_preconditioner_fit(
            fine, strided::whole(buffer::scratch(context(), tag_of<Value>, rows())));
    }

    static const partition& checked_parts(const matrix<Value>& a) {
        (void)a.ghosts(); // throws if it has been moved from
        detail::mpi::require_partition(a.column_parts(), a.row_parts(),
                                       "for a coarse correction, the matrix's columns");
        return a.row_parts();
    }

    partition parts_;
    Fine fine_;
    detail::mpi::blocks a_;
    detail::mpi::row_groups groups_;
    std::shared_ptr<const detail::mpi::coarse_space<Value>> coarse_;
};

} // namespace sparsecl::distributed
