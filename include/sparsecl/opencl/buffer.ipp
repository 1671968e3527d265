// The bodies of buffer.hpp.
#pragma once

#include "buffer.hpp"

#include "../host/validation.hpp"
#include "context_state.hpp"
#include "foreign_memory.hpp"

namespace sparsecl::detail {

struct buffer::allocation {
    allocation(const context& ctx, type_tag element, std::size_t elements, source from)
        : owner(ctx), type(element), count(elements), borrowed(from != source::driver) {
        context_state& state = state_of(owner);
        state.require_support(type);
        std::size_t needed = saturating_product(count, type.bytes);
        if (from == source::pool_in_steps) needed = state.pool.step_above(needed);
        try {
            if (borrowed)
                loan =
                    state.pool.borrow(needed, from == source::pool_snugly ? needed / 16 : needed);
            else
                block = state.pool.allocate(needed);
        } catch (const error&) {
            state.hold_back_or_throw();
            borrowed = false;
        }
        memory = (borrowed ? *loan : block).memory.get();
    }
    allocation(const allocation&) = delete;
    allocation& operator=(const allocation&) = delete;
    ~allocation() {
        if (borrowed) state_of(owner).pool.give_back(loan);
    }

    context owner;
    type_tag type;
    std::size_t count;
    bool borrowed;
    memory_block block;
    scratch_pool::loan loan;
    cl_mem memory = nullptr;
    cl_mem parent = nullptr;
};

SPARSECL_BODY void fail_moved_from() {
    fail<invalid_argument>({"the object has been moved from"});
}

SPARSECL_BODY void fill_words(context_state& state, cl_mem memory, std::size_t bytes,
                              cl_uint word) {
    // NVIDIA's driver hangs or faults on a fill that reaches past 2 GiB, so the rest is copied.
    const std::size_t piece = std::min(bytes, std::size_t{1} << 30U);
    state.submit("clEnqueueFillBuffer", [&](cl_command_queue queue, cl_event* event) {
        return clEnqueueFillBuffer(queue, memory, &word, sizeof(word), 0, piece, 0, nullptr, event);
    });
    for (std::size_t first = piece; first < bytes; first += piece)
        state.submit("clEnqueueCopyBuffer", [&](cl_command_queue queue, cl_event* event) {
            return clEnqueueCopyBuffer(queue, memory, memory, 0, first,
                                       std::min(piece, bytes - first), 0, nullptr, event);
        });
}

SPARSECL_BODY buffer buffer::allocate(const context& ctx, type_tag type, std::size_t count) {
    return {ctx, type, count, source::driver};
}

SPARSECL_BODY buffer buffer::scratch(const context& ctx, type_tag type, std::size_t count) {
    return {ctx, type, count, source::pool};
}

SPARSECL_BODY buffer buffer::recycled(const context& ctx, type_tag type, std::size_t count) {
    return {ctx, type, count, source::pool_snugly};
}

SPARSECL_BODY buffer buffer::varying(const context& ctx, type_tag type, std::size_t count) {
    return {ctx, type, count, source::pool_in_steps};
}

SPARSECL_BODY buffer buffer::foreign(const context& ctx, type_tag type, std::size_t count,
                                     cl_mem memory, std::string_view what) {
    buffer result = allocate(ctx, type, 0);
    allocation& own = *result.shared_;
    own.block = retain_checked(state_of(ctx), memory, saturating_product(count, type.bytes), what);
    own.count = count;
    own.memory = own.block.memory.get();
    if (count != 0) own.parent = memory_query<cl_mem>(memory, CL_MEM_ASSOCIATED_MEMOBJECT);
    return result;
}

SPARSECL_BODY buffer buffer::from_host(const context& ctx, type_tag type, std::size_t count,
                                       const void* data) {
    buffer result = allocate(ctx, type, count);
    result.write(0, result.bytes(), data);
    return result;
}

SPARSECL_BODY const context& buffer::owner() const {
    return held().owner;
}

SPARSECL_BODY type_tag buffer::type() const {
    return held().type;
}

SPARSECL_BODY std::size_t buffer::size() const {
    return shared_ ? shared_->count : 0;
}

SPARSECL_BODY std::size_t buffer::bytes() const {
    return shared_ ? size() * type().bytes : 0;
}

SPARSECL_BODY cl_mem buffer::memory() const {
    return shared_ ? shared_->memory : nullptr;
}

SPARSECL_BODY cl_mem buffer::whole_memory() const {
    return shared_ && shared_->parent != nullptr ? shared_->parent : memory();
}

SPARSECL_BODY void buffer::write(std::size_t offset, std::size_t length, const void* from) const {
    if (length == 0) return;
    state_of(owner()).submit("clEnqueueWriteBuffer", [&](cl_command_queue queue, cl_event* event) {
        return clEnqueueWriteBuffer(queue, memory(), CL_TRUE, offset, length, from, 0, nullptr,
                                    event);
    });
}

SPARSECL_BODY void buffer::read(std::size_t offset, std::size_t length, void* to) const {
    if (length == 0) return;
    context_state& state = state_of(owner());
    if (state.on_read) state.on_read();
    state.submit("clEnqueueReadBuffer", [&](cl_command_queue queue, cl_event* event) {
        return clEnqueueReadBuffer(queue, memory(), CL_TRUE, offset, length, to, 0, nullptr, event);
    });
}

SPARSECL_BODY void buffer::shorten(std::size_t count) {
    shared_->count = std::min(count, size());
}

SPARSECL_BODY void buffer::copy_to(const buffer& to) const {
    if (size() == 0 || memory() == to.memory()) return;
    state_of(owner()).submit("clEnqueueCopyBuffer", [&](cl_command_queue queue, cl_event* event) {
        return clEnqueueCopyBuffer(queue, memory(), to.memory(), 0, 0, bytes(), 0, nullptr, event);
    });
}

SPARSECL_BODY buffer buffer::clone() const {
    buffer result = allocate(owner(), type(), size());
    copy_to(result);
    return result;
}

SPARSECL_BODY buffer buffer::recycled_clone() const {
    buffer result = recycled(owner(), type(), size());
    copy_to(result);
    return result;
}

SPARSECL_BODY buffer::buffer(const context& ctx, type_tag type, std::size_t count, source from)
    : shared_(std::make_shared<allocation>(ctx, type, count, from)) {}

SPARSECL_BODY void buffer::fill(cl_uint word) const {
    if (size() != 0) fill_words(state_of(owner()), memory(), bytes(), word);
}

SPARSECL_BODY const buffer::allocation& buffer::held() const {
    if (!shared_) fail_moved_from();
    return *shared_;
}

SPARSECL_BODY std::optional<buffer> weak_buffer::lock() const {
    buffer found;
    found.shared_ = shared_.lock();
    if (!found.shared_) return {};
    return found;
}

SPARSECL_BODY strided strided::whole(const buffer& storage) {
    return {storage, 0, storage.size(), 1};
}

SPARSECL_BODY bool strided::is_same_as(const strided& other) const {
    return storage.memory() == other.storage.memory() && offset == other.offset &&
           stride == other.stride;
}

SPARSECL_BODY bool strided::may_overlap(const strided& other) const {
    if (size == 0 || other.size == 0 || storage.whole_memory() != other.storage.whole_memory())
        return false;
    if (storage.memory() != other.storage.memory() || type() != other.type()) return true;
    if (stride == other.stride && offset % stride != other.offset % stride) return false;
    return offset <= other.last() && other.offset <= last();
}

} // namespace sparsecl::detail
