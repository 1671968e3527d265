// Stand-ins for a network: one that costs nothing, and one that notes what it carries.
#pragma once

#include <sparsecl/distributed/distributed.hpp>

#include <cstring>

namespace bench {

namespace scl = sparsecl;
namespace dist = sparsecl::distributed;
namespace mpi = sparsecl::detail::mpi;

/// Its messages and its items.
inline std::pair<std::size_t, std::size_t> size_of(const mpi::list_in_pieces& list) {
    std::pair<std::size_t, std::size_t> size;
    for (const auto& piece : list.pieces)
        for (const mpi::message& each : piece) size = {size.first + 1, size.second + each.count};
    return size;
}

/// Its neighbours always have zeros. A piece of them arrives as soon as one has been sent.
class free_network final : public mpi::group {
public:
    free_network() : group(MPI_COMM_SELF) {}

    void trade(const mpi::list_in_pieces& outgoing, const mpi::list_in_pieces& incoming,
               std::size_t bytes) const override {
        const std::pair area(incoming.items, size_of(incoming).second * bytes);
        if (area.second != 0 && std::exchange(zeros_, area) != area)
            std::memset(area.first, 0, area.second);
        group::trade(outgoing, incoming, bytes);
    }

private:
    [[nodiscard]] MPI_Request post(bool /*sends*/, void* /*items*/, const mpi::message& /*each*/,
                                   const mpi::element_type& /*element*/) const override {
        return MPI_REQUEST_NULL;
    }

    mutable std::pair<void*, std::size_t> zeros_;
};

class counting_network final : public mpi::group {
public:
    counting_network() : group(MPI_COMM_WORLD) {}

    void trade(const mpi::list_in_pieces& outgoing, const mpi::list_in_pieces& incoming,
               std::size_t bytes) const override {
        const auto [targets, given] = size_of(outgoing);
        const auto [sources, taken] = size_of(incoming);
        if (targets + sources != 0)
            ++exchanges[{std::max(targets, sources), std::max(given, taken) * bytes}];
        group::trade(outgoing, incoming, bytes);
    }

    /// How often, by the messages and the bytes in the busier direction.
    mutable std::map<std::pair<std::size_t, std::size_t>, std::size_t> exchanges;
};

inline dist::communicator communicator_on(const std::shared_ptr<const mpi::group>& network,
                                          const scl::context& ctx) {
    return scl::detail::access::wrap<dist::communicator>(
        std::make_shared<const mpi::transport>(network, ctx));
}

/// The matrix of a single rank, in which each of the `border` rows also has an entry for a ghost,
/// and goes to one of six neighbours.
inline scl::detail::operator_ptr with_neighbours(const dist::matrix<double>& a,
                                                 const std::vector<std::int32_t>& border) {
    using namespace scl::detail;
    const scl::context& ctx = a.comm().context();
    mpi::messages faces;
    std::vector<std::int64_t> ghosts;
    for (std::size_t k = 0; k < border.size(); ++k) {
        faces.add(static_cast<int>(6 * k / border.size()), 1);
        ghosts.push_back(static_cast<std::int64_t>(a.cols() + k));
    }
    const auto made = new_shared<mpi::blocks>(mpi::blocks_of(a));
    made->derived = new_shared<mpi::blocks::derived_data>();
    made->outer = access::inside(static_cast<const scl::csr_matrix<double>&>(
        scl::diagonal_matrix(scl::vector(ctx, std::vector(border.size(), -1.0)))));
    made->outer_rows = buffer::from_host(ctx, mpi::local_index, border.size(), border.data());
    made->column_map = mpi::spread_map::make(mpi::numbering(a.column_parts(), std::move(ghosts)));
    made->exchange =
        new_shared<mpi::halo>(access::inside(a.comm()), faces, made->outer_rows, faces);
    return made;
}

} // namespace bench
