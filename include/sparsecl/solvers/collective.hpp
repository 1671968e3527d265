// What a solver asks of the processes that share its vectors.
#pragma once

#include "../opencl/buffer.hpp"

#include <map>

namespace sparsecl::detail {

/// Every process makes the same calls in the same order.
class collective {
public:
    collective() = default;
    collective(const collective&) = delete;
    collective& operator=(const collective&) = delete;
    virtual ~collective() = default;

    /// Replaces `count` floating-point values on the host by their sums over the processes.
    virtual void add_up(type_tag type, void* values, std::size_t count) const = 0;
    /// NaN counts as infinity.
    [[nodiscard]] virtual double largest(double own) const = 0;
    /// Gives all the bytes of the first process.
    virtual void follow_first(void* bytes, std::size_t size) const = 0;
};

/// Replaces the 2-norms of this process's parts of some vectors by those of the whole vectors, with
/// one all-reduce. With no ranks, the parts are the wholes.
void join_norms(std::span<double> norms, const collective* ranks);

/// Waits.
double euclidean_norm(const strided& x, const collective* ranks);

/// Waits.
double largest_magnitude(const strided& x, const collective* ranks);

/// The channels of partial sums that are still those of one process alone.
class pending_all_reduce {
public:
    /// Channels `first` and on now hold `count` partial sums each.
    void note(std::size_t first, std::size_t channels, std::size_t count);

    /// With one all-reduce, leaves each with the total over all `ranks`. Waits.
    void share(const buffer& sums, const collective& ranks);

private:
    /// Its number and its count.
    using channel = std::array<cl_uint, 2>;

    /// A method asks for the same few again and again.
    const buffer& uploaded_list(const context& ctx);

    std::vector<channel> noted_;
    std::map<std::vector<channel>, buffer> lists_;
};

} // namespace sparsecl::detail

#ifndef SPARSECL_COMPILED
#include "collective.ipp"
#endif
