// Allocates device memory, and keeps scratch memory for reuse.
#pragma once

#include "device.hpp"

#include <algorithm>

namespace sparsecl::detail {

struct memory_block {
    handle<cl_mem> memory;
    std::size_t bytes = 0;
};

/// The queue runs in order, so a block can be lent again while its last user's work is still queued.
class scratch_pool {
public:
    scratch_pool(cl_context context, const device_info& device)
        : context_(context), device_(&device) {}

    /// A block that never returns to the pool. Zero bytes need no memory object.
    memory_block allocate(std::size_t bytes) {
        if (bytes == 0) return {};
        if (bytes > device_->max_buffer_bytes)
            fail<out_of_memory>({"a buffer of ", bytes, " bytes is more than the ",
                                 device_->max_buffer_bytes, " that ", device_->name, " allows"});
        cl_int status = CL_SUCCESS;
        const auto attempt = [&] {
            return handle(clCreateBuffer(context_, CL_MEM_READ_WRITE, bytes, nullptr, &status));
        };
        handle<cl_mem> memory = attempt();
        if (!memory) {
            release_idle();
            memory = attempt();
        }
        check(status, "clCreateBuffer");
        ++allocations_;
        return {std::move(memory), bytes};
    }

    /// The smallest idle block that fits and wastes at most half of itself, or else a new one.
    memory_block borrow(std::size_t bytes) {
        memory_block* best = nullptr;
        for (memory_block& block : idle_)
            if (block.bytes >= bytes && block.bytes / 2 <= bytes &&
                (best == nullptr || block.bytes < best->bytes))
                best = &block;
        memory_block block;
        if (best != nullptr) {
            block = std::move(*best);
            idle_.erase(idle_.begin() + (best - idle_.data()));
        } else {
            // Idle blocks never add up to more than was once lent at one time. The oldest go first.
            while (idle_bytes() > peak_bytes_) idle_.erase(idle_.begin());
            idle_.reserve(idle_.size() + lent_blocks_ + 1); // so that give_back cannot fail
            block = allocate(bytes);
        }
        ++lent_blocks_;
        lent_bytes_ += block.bytes;
        peak_bytes_ = std::max(peak_bytes_, lent_bytes_);
        return block;
    }

    void give_back(memory_block block) noexcept {
        --lent_blocks_;
        lent_bytes_ -= block.bytes;
        if (block.memory) idle_.push_back(std::move(block));
    }

    void release_idle() { idle_.clear(); }

    [[nodiscard]] std::size_t idle_bytes() const {
        std::size_t sum = 0;
        for (const memory_block& block : idle_) sum += block.bytes;
        return sum;
    }
    /// How many memory objects were created so far.
    [[nodiscard]] std::size_t allocations() const { return allocations_; }

private:
    cl_context context_;
    const device_info* device_;
    std::vector<memory_block> idle_;
    std::size_t lent_blocks_ = 0;
    std::size_t lent_bytes_ = 0;
    std::size_t peak_bytes_ = 0;
    std::size_t allocations_ = 0;
};

} // namespace sparsecl::detail
