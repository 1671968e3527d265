// Allocates device memory, and keeps scratch memory for reuse.
#pragma once

#include "device.hpp"

#include <list>

namespace sparsecl::detail {

struct memory_block {
    handle<cl_mem> memory;
    std::size_t bytes = 0;
};

/// The queue runs in order, so a block can be lent again while its last user's work is still
/// queued.
class scratch_pool {
public:
    using loan = std::list<memory_block>::iterator;

    scratch_pool(cl_context context, cl_command_queue queue, const device_info& device)
        : context_(context), queue_(queue), device_(&device) {}

    /// A block that never returns to the pool. Zero bytes need no memory object.
    memory_block allocate(std::size_t bytes);

    /// The smallest idle block that fits with at most `spare` bytes over, or else a new one.
    loan borrow(std::size_t bytes, std::size_t spare);

    /// A power of two while that wastes little memory, and then eight steps from one to the next.
    [[nodiscard]] std::size_t step_above(std::size_t bytes) const;

    void give_back(loan block) noexcept;

    void release_idle() { idle_.clear(); }

    /// For when memory is short. Returns whether there was any to give. Waits, since a driver frees
    /// a block only after the work on it.
    bool give_up_idle();

    [[nodiscard]] std::size_t idle_bytes() const;
    /// How many memory objects were created so far.
    [[nodiscard]] std::size_t allocations() const { return allocations_; }
    [[nodiscard]] std::size_t lent_bytes() const { return lent_bytes_; }
    /// The most that was lent at one time since the last call.
    std::size_t take_recent_peak() { return std::exchange(recent_peak_bytes_, lent_bytes_); }

private:
    /// The oldest go first.
    void keep_idle(std::size_t most_bytes);

    cl_context context_;
    cl_command_queue queue_;
    const device_info* device_;
    std::list<memory_block> idle_;
    std::list<memory_block> lent_;
    std::size_t lent_bytes_ = 0;
    std::size_t peak_bytes_ = 0;
    std::size_t recent_peak_bytes_ = 0;
    std::size_t allocations_ = 0;
};

} // namespace sparsecl::detail

#ifndef SPARSECL_COMPILED
#include "scratch_pool.ipp"
#endif
