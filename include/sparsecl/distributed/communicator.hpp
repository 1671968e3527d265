// The ranks that work together, each with its device.
#pragma once

#include "transport.hpp"

namespace sparsecl {
namespace detail::mpi {

/// The ranks of a node take turns among the devices like the one that a serial program would take.
/// An index names one device for all.
inline device_info device_for(std::span<const device_info> all, std::string_view wanted,
                              std::size_t rank_on_node) {
    const device_info& first = select_device(all, wanted);
    if (names_device_by_index(wanted)) return first;
    std::vector<device_info> alike;
    for (const device_info& device : all)
        if (device.name == first.name && device.platform == first.platform) alike.push_back(device);
    return alike[rank_on_node % alike.size()];
}

/// Without a context, each rank opens a device.
inline std::shared_ptr<const transport> connect(MPI_Comm theirs, const context* given) {
    const auto ranks = new_shared<const group>(theirs);
    MPI_Comm node{};
    int rank_on_node = 0;
    check(MPI_Comm_split_type(ranks->raw, MPI_COMM_TYPE_SHARED, ranks->rank, MPI_INFO_NULL, &node));
    MPI_Comm_rank(node, &rank_on_node);
    MPI_Comm_free(&node);
    return ranks->together([&] {
        return new_shared<const transport>(
            ranks, given != nullptr ? *given
                                    : context(device_for(devices(), environment("SPARSECL_DEVICE"),
                                                         static_cast<std::size_t>(rank_on_node))));
    });
}

} // namespace detail::mpi

namespace distributed {

/// A cheap shared handle. It duplicates the MPI communicator, so its messages never meet yours.
/// Constructors and all calls that communicate are collective.
class communicator {
public:
    /// Each rank opens a device, chosen by its rank on its node.
    explicit communicator(MPI_Comm ranks = MPI_COMM_WORLD)
        : inside_(detail::mpi::connect(ranks, nullptr)) {}
    communicator(MPI_Comm ranks, const sparsecl::context& ctx)
        : inside_(detail::mpi::connect(ranks, &ctx)) {}

    // No moves, so that it is never empty.
    communicator(const communicator&) = default;
    communicator& operator=(const communicator&) = default;
    ~communicator() = default;

    [[nodiscard]] int rank() const { return inside_->ranks().rank; }
    [[nodiscard]] int size() const { return inside_->ranks().size; }
    [[nodiscard]] const sparsecl::context& context() const { return inside_->owner(); }

    /// Returns what `work` does, which may make this communicator's collective calls but none of
    /// MPI's. If it throws on any rank, all ranks throw that error.
    template <std::invocable Work>
    auto together(Work work) const { // NOLINT(modernize-use-nodiscard): it may be void
        return inside_->ranks().together(std::move(work));
    }

    bool operator==(const communicator&) const = default;

private:
    friend detail::access;
    explicit communicator(std::shared_ptr<const detail::mpi::transport> via)
        : inside_(std::move(via)) {}

    std::shared_ptr<const detail::mpi::transport> inside_;
};

} // namespace distributed

namespace detail::mpi {

inline const group& group_of(const distributed::communicator& comm) {
    return access::inside(comm)->ranks();
}

} // namespace detail::mpi
} // namespace sparsecl
