// Carries values from one rank's device to another's, through host memory.
#pragma once

#include "../opencl/events.hpp"
#include "messages.hpp"

namespace sparsecl::detail::mpi {

/// The driver allocates and so pins it, which lets a GPU copy to and from it directly.
class staging_area {
public:
    staging_area(const context& ctx, std::size_t bytes) : owner_(ctx), bytes_(bytes) {
        memory_ = create("clCreateBuffer", clCreateBuffer, state_of(ctx).context.get(),
                         cl_mem_flags{CL_MEM_READ_WRITE | CL_MEM_ALLOC_HOST_PTR}, bytes, nullptr);
        cl_int status = CL_SUCCESS;
        data_ = clEnqueueMapBuffer(ctx.queue(), memory_.get(), CL_TRUE, CL_MAP_READ | CL_MAP_WRITE,
                                   0, bytes, 0, nullptr, nullptr, &status);
        detail::check(status, "clEnqueueMapBuffer");
    }
    staging_area(const staging_area&) = delete;
    staging_area& operator=(const staging_area&) = delete;
    ~staging_area() {
        if (!is_exiting)
            clEnqueueUnmapMemObject(owner_.queue(), memory_.get(), data_, 0, nullptr, nullptr);
    }

    [[nodiscard]] void* data() const { return data_; }
    [[nodiscard]] std::size_t bytes() const { return bytes_; }

private:
    context owner_;
    std::size_t bytes_;
    handle<cl_mem> memory_;
    void* data_ = nullptr;
};

/// One serves all exchanges of a communicator.
class transport {
public:
    transport(std::shared_ptr<const group> ranks, const context& ctx)
        : ranks_(std::move(ranks)), ctx_(ctx),
          reads_(create_queue(state_of(ctx).context.get(), ctx.device().id, 0)) {}

    [[nodiscard]] const group& ranks() const { return *ranks_; }
    [[nodiscard]] const context& owner() const { return ctx_; }

    /// The items have so many bytes. What `meanwhile` enqueues runs while they are read and travel.
    /// Waits for the neighbours, but not for their items to reach the device.
    void trade(const messages& targets, const buffer& outgoing, const messages& sources,
               const buffer& incoming, std::size_t bytes, const collective::step& meanwhile) const {
        if (targets.empty() && sources.empty()) {
            if (meanwhile) meanwhile();
            return ranks_->trade({}, nullptr, {}, nullptr, bytes);
        }
        context_state& state = state_of(ctx_);
        void* const to_send = room_in(outgoing_, outgoing.bytes());
        void* const to_write = room_in(incoming_, incoming.bytes());

        // Past this marker the items are packed, and those of the last trade have been written.
        cl_event packed = nullptr;
        const char* mode = std::getenv("SCL_X");
        const bool same = mode && outgoing.bytes() < std::size_t(std::atol(mode));
        if (same && !targets.empty())
            state.require(clEnqueueReadBuffer(ctx_.queue(), outgoing.memory(), CL_FALSE, 0,
                                              outgoing.bytes(), to_send, 0, nullptr, &packed),
                          "clEnqueueReadBuffer");
        else
            state.require(clEnqueueMarkerWithWaitList(ctx_.queue(), 0, nullptr, &packed),
                          "a marker");
        const event marker(packed);
        if (meanwhile) meanwhile();
        state.require(clFlush(ctx_.queue()), "clFlush");
        state.require(targets.empty() || same
                          ? clWaitForEvents(1, &packed)
                          : clEnqueueReadBuffer(reads_.get(), outgoing.memory(), CL_TRUE, 0,
                                                outgoing.bytes(), to_send, 1, &packed, nullptr),
                      "reading a halo");
        ranks_->trade(targets, to_send, sources, to_write, bytes);
        if (sources.empty()) return;
        state.submit("clEnqueueWriteBuffer", [&](cl_command_queue queue, cl_event* done) {
            return clEnqueueWriteBuffer(queue, incoming.memory(), CL_FALSE, 0, incoming.bytes(),
                                        to_write, 0, nullptr, done);
        });
    }

private:
    [[nodiscard]] void* room_in(std::unique_ptr<staging_area>& area, std::size_t bytes) const {
        constexpr std::size_t least = 1 << 16;
        if (!area || area->bytes() < bytes)
            area = std::make_unique<staging_area>(ctx_, std::max(least, bytes + bytes / 2));
        return area->data();
    }

    std::shared_ptr<const group> ranks_;
    context ctx_;
    /// A queue of their own lets reads run beside the kernels.
    handle<cl_command_queue> reads_;
    mutable std::unique_ptr<staging_area> outgoing_;
    mutable std::unique_ptr<staging_area> incoming_;
};

} // namespace sparsecl::detail::mpi
