// Restricted additive Schwarz: each rank solves on its rows and some layers around them (Cai and
// Sarkis, "A restricted additive Schwarz preconditioner for general sparse linear systems", 1999).
#pragma once

#include "solve.hpp"

namespace sparsecl {
namespace detail::mpi {

/// Appends the entries of the `wanted` rows of other ranks.
template <class Value>
void fetch_rows(const partition& parts, const global_rows<Value>& own,
                const std::vector<std::int64_t>& wanted, global_entries<Value>& fetched) {
    const by_rank<std::int64_t> asked = send_to_owners(parts, wanted, std::identity{});
    std::vector<std::size_t> counts(asked.starts.size() - 1);
    global_entries<Value> answers;
    group_of(parts).together([&] {
        for (std::size_t rank = 0, k = 0; rank < counts.size(); ++rank)
            for (; k < static_cast<std::size_t>(asked.starts[rank + 1]); ++k) {
                const auto i = static_cast<std::size_t>(asked.items[k] - parts.first());
                for (auto at = static_cast<std::size_t>(own.row_offsets[i]);
                     at < static_cast<std::size_t>(own.row_offsets[i + 1]); ++at, ++counts[rank])
                    answers.push_back({asked.items[k], own.columns[at], own.values[at]});
            }
    });
    const global_entries<Value> received = group_of(parts).exchange(answers, counts).items;
    fetched.insert(fetched.end(), received.begin(), received.end());
}

/// A rank's rows and `overlap` layers of their neighbours, in the order of their global indices.
template <class Value>
struct subdomain {
    subdomain(const distributed::matrix<Value>& a, std::size_t overlap) : parts(a.row_parts()) {
        require_partition(a.column_parts(), parts, "for Schwarz's method, the matrix's columns");
        const group& ranks = group_of(parts);
        if (const auto all = ranks.one_from_each(overlap); all != std::vector(all.size(), overlap))
            fail<invalid_argument>({"the ranks ask for different overlaps"});
        const global_rows<Value> own = ranks.together([&] { return a.own_rows(); });
        global_entries<Value> entries;
        for_each_entry(own, [&](std::size_t i, std::int64_t j, Value value) {
            entries.push_back({parts.first() + static_cast<std::int64_t>(i), j, value});
        });
        for (std::size_t layer = 0, seen = 0; layer < overlap; ++layer) {
            std::vector<std::int64_t> next;
            for (; seen < entries.size(); ++seen)
                if (!has(entries[seen].column)) next.push_back(entries[seen].column);
            sort_uniquely(next);
            if (ranks.holds_everywhere(next.empty())) break;
            fetch_rows(parts, own, next, entries);
            ghosts.insert(ghosts.end(), next.begin(), next.end());
            sort_uniquely(ghosts);
        }
        block = ranks.together([&] {
            const std::size_t size = parts.count() + ghosts.size();
            require_index_holds<std::int32_t>(size, "rows of one subdomain");
            std::vector<triplet<Value, std::int32_t>> inside;
            for (const auto& [i, j, value] : entries)
                if (has(j)) inside.push_back({place_of(i), place_of(j), value});
            return assemble(size, size, inside);
        });
    }

    [[nodiscard]] bool has(std::int64_t index) const {
        return parts.owns(index) || std::binary_search(ghosts.begin(), ghosts.end(), index);
    }
    [[nodiscard]] std::int32_t place_of(std::int64_t index) const {
        const auto own_before = std::clamp<std::int64_t>(index - parts.first(), 0,
                                                         static_cast<std::int64_t>(parts.count()));
        return static_cast<std::int32_t>(place_among(ghosts, index) +
                                         static_cast<std::size_t>(own_before));
    }

    partition parts;
    std::vector<std::int64_t> ghosts;
    host_csr<Value> block;
};

/// Applies `inner` to a rank's elements with their ghosts, and keeps the rank's own of the result.
inline operator_ptr with_overlap(const partition& parts,
                                 const std::shared_ptr<const halo>& exchange,
                                 const operator_ptr& inner) {
    const std::size_t rows = parts.count();
    const std::size_t below = place_among(exchange->ghosts(), parts.first());
    const std::size_t above = exchange->ghosts().size() - below;
    const operator_shape shape{inner->shape().value, &exchange->owner(), rows, rows,
                               &exchange->ranks()};
    return make_operator(shape, [=, solver = guarded(parts, inner)](const strided& r,
                                                                    const strided& z) {
        const buffer wide = buffer::scratch(r.owner(), r.type(), below + rows + above);
        const strided solved = scratch_like(strided::whole(wide));
        const buffer ghosts = exchange->fetch(r, [&] { copy_disjoint(r, {wide, below, rows}); });
        if (below != 0) copy_disjoint({ghosts, 0, below}, {wide, 0, below});
        if (above != 0) copy_disjoint({ghosts, below, above}, {wide, below + rows, above});
        solver->apply(strided::whole(wide), solved);
        copy_range({solved.storage, below, rows}, z);
    });
}

} // namespace detail::mpi

namespace distributed {

/// With overlap it is not symmetric, so it is for gmres, bicgstab and idr.
template <floating_value Value, detail::preconditioner_for<Value> Inner>
class schwarz : public detail::mpi::collective_handle<Value> {
public:
    using library_type = schwarz;

    /// make(block) returns the preconditioner of a rank's subdomain, which is a csr_matrix.
    template <class Make>
    schwarz(const matrix<Value>& a, Make make, std::size_t overlap = 1)
        : schwarz(detail::mpi::subdomain(a, overlap), make, overlap) {}

    /// Takes the values of a matrix with the same pattern.
    void refresh(const matrix<Value>& a) {
        detail::mpi::require_partition(a.row_parts(), this->parts_, "the matrix");
        const detail::mpi::subdomain next(a, overlap_);
        take(this->parts_.comm().together([&] {
            const sparsecl::context& ctx = this->context();
            if (next.ghosts != halo_->ghosts())
                detail::fail<invalid_argument>({"new values need the same pattern as before"});
            auto refreshed = detail::new_shared<Inner>(*inner_);
            refreshed->refresh(csr_matrix(ctx, next.block));
            return refreshed;
        }));
    }

private:
    template <class Make>
    schwarz(const detail::mpi::subdomain<Value>& own, Make& make, std::size_t overlap)
        : schwarz::collective_handle(own.parts), overlap_(overlap),
          halo_(detail::new_shared<detail::mpi::halo>(own.parts, own.ghosts)) {
        take(own.parts.comm().together([&] {
            return detail::new_shared<Inner>(make(csr_matrix(halo_->owner(), own.block)));
        }));
    }

    void take(std::shared_ptr<const Inner> inner) {
        using namespace detail;
        const operator_ptr solver = this->parts_.comm().together([&] {
            return mpi::fitting<Value>(inner, halo_->owner(),
                                       this->parts_.count() + halo_->ghosts().size());
        });
        this->inside_ = mpi::with_overlap(this->parts_, halo_, solver);
        inner_ = std::move(inner);
    }

    std::size_t overlap_;
    std::shared_ptr<const detail::mpi::halo> halo_;
    std::shared_ptr<const Inner> inner_;
};

template <class Value, class Make>
schwarz(const matrix<Value>&, Make, std::size_t = 1)
    -> schwarz<Value, std::invoke_result_t<Make&, csr_matrix<Value>>>;

} // namespace distributed
} // namespace sparsecl
