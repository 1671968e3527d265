// Carries values from one rank's device to another's, through host memory.
#pragma once

#include "../opencl/events.hpp"
#include "group.hpp"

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
          reads_(create_queue(state_of(ctx).context.get(), ctx.device().id, 0)),
          writes_(create_queue(state_of(ctx).context.get(), ctx.device().id, 0)) {}

    [[nodiscard]] const group& ranks() const { return *ranks_; }
    [[nodiscard]] const context& owner() const { return ctx_; }

    /// The items have so many bytes. What `meanwhile` enqueues runs while they are read and travel.
    /// Waits for the neighbours, but not for their items to reach the device.
    void trade(const messages& targets, const buffer& outgoing, const messages& sources,
               const buffer& incoming, std::size_t bytes, const collective::step& meanwhile) const
        try {
        if (targets.empty() && sources.empty()) {
            if (meanwhile) meanwhile();
            return ranks_->trade({}, {}, bytes);
        }
        list_in_pieces out{targets.in_pieces(pieces_for(outgoing)),
                           room_in(outgoing_, outgoing.bytes())};
        list_in_pieces in{sources.in_pieces(pieces_for(incoming)),
                          room_in(incoming_, incoming.bytes())};
        const std::vector<event> reads = start_reading(outgoing, out, bytes);
        if (meanwhile) meanwhile();
        state().require(clFlush(ctx_.queue()), "clFlush");
        // By then the last trade's items have been written too, so their room is free.
        wait_for(reads.front());
        out.attend = [&](std::size_t piece) { wait_for(reads[piece]); };

        // The last piece goes through the context's queue, so that what follows need not wait here.
        in.attend = [&, left = in.pieces.size()](std::size_t piece) mutable {
            const bool is_last = --left == 0;
            if (is_last && in.pieces.size() > 1)
                state().require(clFinish(writes_.get()), "clFinish");
            cl_command_queue queue = is_last ? ctx_.queue() : writes_.get();
            copy(clEnqueueWriteBuffer, queue, incoming, in, piece, bytes, 0U, nullptr, nullptr);
            state().require(clFlush(queue), "clFlush");
        };
        ranks_->trade(out, in, bytes);
    } catch (...) { // no copy may outlive its buffers
        for (cl_command_queue queue : {ctx_.queue(), reads_.get(), writes_.get()}) clFinish(queue);
        throw;
    }

private:
    /// On the H100, a read through another queue takes 11 us longer. Fewer bytes than these hold up
    /// the kernels for less.
    static constexpr std::size_t least_read_aside = std::size_t{1} << 18U;

    /// The bus carries one piece to the host while it carries another back. On the H100 that pays
    /// from 512 KiB a piece, and more than three gain nothing.
    static std::size_t pieces_for(const buffer& items) {
        return std::clamp<std::size_t>(items.bytes() >> 19U, 1, 3);
    }

    [[nodiscard]] context_state& state() const { return state_of(ctx_); }

    void wait_for(const event& awaited) const {
        cl_event raw = awaited.get();
        state().require(clWaitForEvents(1, &raw), "reading a halo");
    }

    /// Starts to read or to write a piece. `events` are the call's last three arguments.
    template <class Enqueue, class... Events>
    void copy(Enqueue enqueue, cl_command_queue queue, const buffer& on_device,
              const list_in_pieces& list, std::size_t piece, std::size_t bytes,
              Events... events) const {
        const std::span<const message> run = list.pieces[piece];
        const std::size_t first = run.front().start * bytes;
        const std::size_t end = (run.back().start + run.back().count) * bytes;
        state().require(enqueue(queue, on_device.memory(), CL_FALSE, first, end - first,
                                static_cast<std::byte*>(list.items) + first, events...),
                        "copying a halo");
    }

    /// Returns an event for each piece, or without any one for all that has been enqueued.
    [[nodiscard]] std::vector<event>
    start_reading(const buffer& outgoing, const list_in_pieces& list, std::size_t bytes) const {
        std::vector<event> reads;
        cl_event done = nullptr;
        if (!list.pieces.empty() && outgoing.bytes() < least_read_aside) {
            copy(clEnqueueReadBuffer, ctx_.queue(), outgoing, list, 0, bytes, 0U, nullptr, &done);
            reads.emplace_back(done);
            return reads;
        }
        cl_event packed = nullptr;
        state().require(clEnqueueMarkerWithWaitList(ctx_.queue(), 0, nullptr, &packed), "a marker");
        event marker(packed);
        for (std::size_t piece = 0; piece < list.pieces.size(); ++piece) {
            copy(clEnqueueReadBuffer, reads_.get(), outgoing, list, piece, bytes, 1U, &packed,
                 &done);
            reads.emplace_back(std::exchange(done, nullptr));
        }
        if (reads.empty()) reads.push_back(std::move(marker));
        return reads;
    }

    [[nodiscard]] void* room_in(std::unique_ptr<staging_area>& area, std::size_t bytes) const {
        constexpr std::size_t least = 1 << 16;
        // More than this serves a rare exchange, such as that of a whole matrix.
        constexpr std::size_t most_kept = 1 << 28;
        if (!area || area->bytes() < bytes || area->bytes() > std::max(most_kept, 4 * bytes))
            area = std::make_unique<staging_area>(ctx_, std::max(least, bytes + bytes / 2));
        return area->data();
    }

    std::shared_ptr<const group> ranks_;
    context ctx_;
    /// Queues of their own let copies run beside the kernels.
    handle<cl_command_queue> reads_;
    handle<cl_command_queue> writes_;
    mutable std::unique_ptr<staging_area> outgoing_;
    mutable std::unique_ptr<staging_area> incoming_;
};

} // namespace sparsecl::detail::mpi
