// The bodies of scratch_pool.hpp.
#pragma once

#include "scratch_pool.hpp"

#include <algorithm>
#include <bit>

namespace sparsecl::detail {

SPARSECL_BODY memory_block scratch_pool::allocate(std::size_t bytes) {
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

SPARSECL_BODY scratch_pool::loan scratch_pool::borrow(std::size_t bytes, std::size_t spare) {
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

SPARSECL_BODY std::size_t scratch_pool::step_above(std::size_t bytes) const {
    constexpr std::size_t little = std::size_t{1} << 22U;
    if (bytes == 0 || bytes > device_->max_buffer_bytes / 2) return bytes;
    const std::size_t power = std::bit_floor(bytes);
    const std::size_t step = bytes <= little ? power : power / 8;
    return (bytes + step - 1) / step * step;
}

SPARSECL_BODY void scratch_pool::give_back(loan block) noexcept {
    lent_bytes_ -= block->bytes;
    idle_.splice(idle_.end(), lent_, block);
}

SPARSECL_COLD SPARSECL_BODY bool scratch_pool::give_up_idle() {
    if (idle_.empty()) return false;
    release_idle();
    check(clFinish(queue_), "clFinish");
    return true;
}

SPARSECL_BODY std::size_t scratch_pool::idle_bytes() const {
    std::size_t sum = 0;
    for (const memory_block& block : idle_) sum += block.bytes;
    return sum;
}

SPARSECL_BODY void scratch_pool::keep_idle(std::size_t most_bytes) {
    for (std::size_t idle = idle_bytes(); idle > most_bytes; idle_.pop_front())
        idle -= idle_.front().bytes;
}

} // namespace sparsecl::detail
