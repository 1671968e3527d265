// Restricted additive Schwarz: each rank solves on its rows and some layers around them.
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

} // namespace detail::mpi

namespace distributed {

/// With overlap it is not symmetric, so it is for gmres, bicgstab and idr.
template <floating_value Value, detail::preconditioner_for<Value> Inner>
class schwarz {
public:
    /// make(block) returns the preconditioner of a rank's subdomain, which is a csr_matrix.
    template <class Make>
    schwarz(const matrix<Value>& a, Make make, std::size_t overlap = 1)
        : schwarz(detail::mpi::subdomain(a, overlap), make, overlap) {}

    [[nodiscard]] std::size_t rows() const { return parts_.count(); }
    [[nodiscard]] const sparsecl::context& context() const { return parts_.comm().context(); }

    /// Takes the values of a matrix with the same pattern.
    void refresh(const matrix<Value>& a) {
        detail::mpi::require_partition(a.row_parts(), parts_, "the matrix");
        const detail::mpi::subdomain next(a, overlap_);
        inner_ = parts_.comm().together([&] {
            if (next.ghosts != halo_->ghosts())
                detail::fail<invalid_argument>({"new values need the same pattern as before"});
            Inner refreshed = inner_;
            refreshed.refresh(csr_matrix(context(), next.block));
            return refreshed;
        });
    }

    /// z = M^-1 r, on this rank's elements. Collective.
    void operator()(const vector_view<const Value>& r, const vector_view<Value>& z) const {
        using namespace detail;
        mpi::require_own_parts(parts_, range_of(r), range_of(z));
        const std::size_t above = halo_->ghosts().size() - below_;
        const buffer wide = buffer::scratch(context(), tag_of<Value>, below_ + rows() + above);
        const strided solved = scratch_like(strided::whole(wide));
        const buffer ghosts = halo_->fetch(range_of(r), [&] {
            copy_disjoint(range_of(r), {wide, below_, rows()});
        });
        if (below_ != 0) copy_disjoint({ghosts, 0, below_}, {wide, 0, below_});
        if (above != 0) copy_disjoint({ghosts, below_, above}, {wide, below_ + rows(), above});
        mpi::guarded(mpi::group_of(parts_), preconditioner_map<Value>(inner_))
            .apply(strided::whole(wide), solved);
        copy_range({solved.storage, below_, rows()}, range_of(z));
    }

private:
    template <class Make>
    schwarz(const detail::mpi::subdomain<Value>& own, Make& make, std::size_t overlap)
        : parts_(own.parts), overlap_(overlap),
          below_(detail::mpi::place_among(own.ghosts, parts_.first())),
          halo_(std::make_shared<detail::mpi::halo>(parts_, own.ghosts)),
          inner_(parts_.comm().together([&] { return make(csr_matrix(context(), own.block)); })) {}

    partition parts_;
    std::size_t overlap_;
    /// How many ghosts come before the rank's own rows.
    std::size_t below_;
    std::shared_ptr<const detail::mpi::halo> halo_;
    Inner inner_;
};

template <class Value, class Make>
schwarz(const matrix<Value>&, Make, std::size_t = 1)
    -> schwarz<Value, std::invoke_result_t<Make&, csr_matrix<Value>>>;

} // namespace distributed
} // namespace sparsecl
