// Allocates device memory, and keeps scratch memory for reuse.
#pragma once

#include "device.hpp"

#include <algorithm>
#include <bit>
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
    SPARSECL_NOINLINE memory_block allocate(std::size_t bytes) {
        if (bytes == 0) return {};
        require_driver();
        if (bytes > device_->max_buffer_bytes)
            fail<out_of_memory>({"a buffer of ", bytes, " bytes is more than the ",
                                 device_->max_buffer_bytes, " that ", device_->name, " allows"});
        // Some drivers only run out of memory later, when they first use a block.
        keep_idle(device_->memory_bytes / 8);
        cl_int status = CL_SUCCESS;
        const auto attempt = [&] {
            return handle(clCreateBuffer(context_, CL_MEM_READ_WRITE, bytes, nullptr, &status));
        };
        handle<cl_mem> memory = attempt();
        if (!memory && give_up_idle()) memory = attempt();
        check(status, "clCreateBuffer");
        ++allocations_;
        return {std::move(memory), bytes};
    }

    /// The smallest idle block that fits with at most `spare` bytes over, or else a new one.
    loan borrow(std::size_t bytes, std::size_t spare) {
        auto best = idle_.end();
        for (auto block = idle_.begin(); block != idle_.end(); ++block)
            if (block->bytes >= bytes && block->bytes - bytes <= spare &&
                (best == idle_.end() || block->bytes < best->bytes))
                best = block;
        if (best == idle_.end()) {
            // Idle blocks are kept to what was once lent at one time.
            keep_idle(peak_bytes_);
            best = idle_.insert(idle_.end(), allocate(bytes));
        }
        lent_.splice(lent_.end(), idle_, best);
        lent_bytes_ += best->bytes;
        peak_bytes_ = std::max(peak_bytes_, lent_bytes_);
        recent_peak_bytes_ = std::max(recent_peak_bytes_, lent_bytes_);
        return best;
    }

    /// A power of two while that wastes little memory, and then eight steps from one to the next.
    [[nodiscard]] std::size_t step_above(std::size_t bytes) const {
        constexpr std::size_t little = std::size_t{1} << 22U;
        if (bytes == 0 || bytes > device_->max_buffer_bytes / 2) return bytes;
        const std::size_t power = std::bit_floor(bytes);
        const std::size_t step = bytes <= little ? power : power / 8;
        return (bytes + step - 1) / step * step;
    }

    void give_back(loan block) noexcept {
        lent_bytes_ -= block->bytes;
        idle_.splice(idle_.end(), lent_, block);
    }

    void release_idle() { idle_.clear(); }

    /// For when memory is short. Returns whether there was any to give. Waits, since a driver frees
    /// a block only after the work on it.
    SPARSECL_COLD bool give_up_idle() {
        if (idle_.empty()) return false;
        release_idle();
        check(clFinish(queue_), "clFinish");
        return true;
    }

    [[nodiscard]] std::size_t idle_bytes() const {
        std::size_t sum = 0;
        for (const memory_block& block : idle_) sum += block.bytes;
        return sum;
    }
    /// How many memory objects were created so far.
    [[nodiscard]] std::size_t allocations() const { return allocations_; }
    [[nodiscard]] std::size_t lent_bytes() const { return lent_bytes_; }
    /// The most that was lent at one time since the last call.
    std::size_t take_recent_peak() { return std::exchange(recent_peak_bytes_, lent_bytes_); }

private:
    /// The oldest go first.
    void keep_idle(std::size_t most_bytes) {
        for (std::size_t idle = idle_bytes(); idle > most_bytes; idle_.pop_front())
            idle -= idle_.front().bytes;
    }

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
