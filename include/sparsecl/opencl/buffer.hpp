// Typed device memory, shared by everything that reads it, and strided ranges of it.
#pragma once

#include "../host/validation.hpp"
#include "foreign_memory.hpp"
#include "profiling.hpp"

namespace sparsecl::detail {

[[noreturn]] SPARSECL_NOINLINE inline void fail_moved_from() {
    fail<invalid_argument>({"the object has been moved from"});
}

SPARSECL_NOINLINE inline void fill_words(context_state& state, cl_mem memory, std::size_t bytes,
                                         cl_uint word) {
    state.submit("clEnqueueFillBuffer", [&](cl_command_queue queue, cl_event* event) {
        return clEnqueueFillBuffer(queue, memory, &word, sizeof(word), 0, bytes, 0, nullptr, event);
    });
}

/// Copies share the memory, which keeps its context alive. A fresh buffer's content is undefined.
class buffer {
public:
    buffer() = default;
    SPARSECL_NOINLINE buffer(const buffer&) = default;
    buffer(buffer&&) noexcept = default;
    SPARSECL_NOINLINE buffer& operator=(const buffer&) = default;
    SPARSECL_NOINLINE buffer& operator=(buffer&&) noexcept = default;
    SPARSECL_NOINLINE ~buffer() = default;

    static buffer allocate(const context& ctx, type_tag type, std::size_t count) {
        return {ctx, type, count, source::driver};
    }
    /// Memory that returns to the context's pool.
    static buffer scratch(const context& ctx, type_tag type, std::size_t count) {
        return {ctx, type, count, source::pool};
    }
    /// The same for a result, which may live long and so must not be given a block much too large.
    static buffer recycled(const context& ctx, type_tag type, std::size_t count) {
        return {ctx, type, count, source::pool_snugly};
    }
    /// The same for what changes its size from call to call, as a search's frontier does. Blocks of
    /// a few sizes serve them all.
    static buffer varying(const context& ctx, type_tag type, std::size_t count) {
        return {ctx, type, count, source::pool_in_steps};
    }
    /// A user's memory, which is called `what` in errors.
    SPARSECL_NOINLINE static buffer foreign(const context& ctx, type_tag type, std::size_t count,
                                            cl_mem memory, std::string_view what) {
        buffer result = allocate(ctx, type, 0);
        allocation& own = *result.shared_;
        own.block =
            retain_checked(state_of(ctx), memory, saturating_product(count, type.bytes), what);
        own.count = count;
        own.memory = own.block.memory.get();
        if (count != 0) own.parent = memory_query<cl_mem>(memory, CL_MEM_ASSOCIATED_MEMOBJECT);
        return result;
    }
    SPARSECL_NOINLINE static buffer from_host(const context& ctx, type_tag type, std::size_t count,
                                              const void* data) {
        buffer result = allocate(ctx, type, count);
        result.write(0, result.bytes(), data);
        return result;
    }

    [[nodiscard]] const context& owner() const { return held().owner; }
    [[nodiscard]] type_tag type() const { return held().type; }
    [[nodiscard]] std::size_t size() const { return shared_ ? shared_->count : 0; }
    [[nodiscard]] std::size_t bytes() const { return shared_ ? size() * type().bytes : 0; }
    /// Null if the buffer is empty.
    [[nodiscard]] cl_mem memory() const { return shared_ ? shared_->memory : nullptr; }

    /// The same, or what a user's sub-buffer is part of.
    [[nodiscard]] cl_mem whole_memory() const {
        return shared_ && shared_->parent != nullptr ? shared_->parent : memory();
    }

    /// Offsets and lengths are in bytes. Both calls wait.
    SPARSECL_NOINLINE void write(std::size_t offset, std::size_t length, const void* from) const {
        if (length == 0) return;
        state_of(owner()).submit("clEnqueueWriteBuffer",
                                 [&](cl_command_queue queue, cl_event* event) {
                                     return clEnqueueWriteBuffer(queue, memory(), CL_TRUE, offset,
                                                                 length, from, 0, nullptr, event);
                                 });
    }
    SPARSECL_NOINLINE void read(std::size_t offset, std::size_t length, void* to) const {
        if (length == 0) return;
        state_of(owner()).submit("clEnqueueReadBuffer",
                                 [&](cl_command_queue queue, cl_event* event) {
                                     return clEnqueueReadBuffer(queue, memory(), CL_TRUE, offset,
                                                                length, to, 0, nullptr, event);
                                 });
    }

    /// For a buffer that was made before its size was known. The memory stays.
    void shorten(std::size_t count) { shared_->count = std::min(count, size()); }

    /// Zero is all zero bits in every type, so this needs no kernel.
    void set_to_zero() const { fill(0); }
    /// Indices of -1, which stand for padding.
    void set_to_padding() const { fill(~cl_uint{0}); }

    /// Overwrites the start of `to`, which is at least as large.
    SPARSECL_NOINLINE void copy_to(const buffer& to) const {
        if (size() == 0 || memory() == to.memory()) return;
        state_of(owner()).submit("clEnqueueCopyBuffer",
                                 [&](cl_command_queue queue, cl_event* event) {
                                     return clEnqueueCopyBuffer(queue, memory(), to.memory(), 0, 0,
                                                                bytes(), 0, nullptr, event);
                                 });
    }

    [[nodiscard]] buffer clone() const {
        buffer result = allocate(owner(), type(), size());
        copy_to(result);
        return result;
    }

    /// For what each refresh makes anew.
    [[nodiscard]] buffer recycled_clone() const {
        buffer result = recycled(owner(), type(), size());
        copy_to(result);
        return result;
    }

    template <class T>
    [[nodiscard]] std::vector<T> to_host() const {
        std::vector<T> result(size());
        read(0, bytes(), result.data());
        return result;
    }

private:
    enum class source { driver, pool, pool_snugly, pool_in_steps };

    struct allocation {
        allocation(const context& ctx, type_tag element, std::size_t elements, source from)
            : owner(ctx), type(element), count(elements), borrowed(from != source::driver) {
            context_state& state = state_of(owner);
            state.require_support(type);
            std::size_t needed = saturating_product(count, type.bytes);
            if (from == source::pool_in_steps) needed = state.pool.step_above(needed);
            if (borrowed)
                loan =
                    state.pool.borrow(needed, from == source::pool_snugly ? needed / 16 : needed);
            else
                block = state.pool.allocate(needed);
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

    SPARSECL_NOINLINE buffer(const context& ctx, type_tag type, std::size_t count, source from)
        : shared_(std::make_shared<allocation>(ctx, type, count, from)) {}

    void fill(cl_uint word) const {
        if (size() != 0) fill_words(state_of(owner()), memory(), bytes(), word);
    }

    SPARSECL_NOINLINE [[nodiscard]] const allocation& held() const {
        if (!shared_) fail_moved_from();
        return *shared_;
    }

    std::shared_ptr<allocation> shared_;
};

/// Elements offset, offset + stride, ... of a buffer.
struct strided {
    buffer storage;
    std::size_t offset = 0;
    std::size_t size = 0;
    std::size_t stride = 1;

    SPARSECL_NOINLINE static strided whole(const buffer& storage) {
        return {storage, 0, storage.size(), 1};
    }

    [[nodiscard]] const context& owner() const { return storage.owner(); }
    [[nodiscard]] type_tag type() const { return storage.type(); }

    [[nodiscard]] bool is_same_as(const strided& other) const {
        return storage.memory() == other.storage.memory() && offset == other.offset &&
               stride == other.stride;
    }
    /// Errs towards yes.
    [[nodiscard]] bool may_overlap(const strided& other) const {
        if (size == 0 || other.size == 0 || storage.whole_memory() != other.storage.whole_memory())
            return false;
        if (storage.memory() != other.storage.memory() || type() != other.type()) return true;
        if (stride == other.stride && offset % stride != other.offset % stride) return false;
        return offset <= other.last() && other.offset <= last();
    }

private:
    [[nodiscard]] std::size_t last() const { return offset + (size - 1) * stride; }
};

} // namespace sparsecl::detail
