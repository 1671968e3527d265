// Typed device memory, shared by everything that reads it, and strided ranges of it.
#pragma once

#include "context.hpp"

#include <optional>

namespace sparsecl::detail {

class kernel_call;

/// A kernel's ulong2.
using size_pair = std::array<cl_ulong, 2>;

[[noreturn]] void fail_moved_from();

void fill_words(context_state& state, cl_mem memory, std::size_t bytes, cl_uint word);

/// Copies share the memory, which keeps its context alive. A fresh buffer's content is undefined.
class buffer {
public:
    buffer() = default;
    SPARSECL_NOINLINE buffer(const buffer&) = default;
    buffer(buffer&&) noexcept = default;
    SPARSECL_NOINLINE buffer& operator=(const buffer&) = default;
    SPARSECL_NOINLINE buffer& operator=(buffer&&) noexcept = default;
    SPARSECL_NOINLINE ~buffer() = default;

    static buffer allocate(const context& ctx, type_tag type, std::size_t count);
    /// Memory that returns to the context's pool.
    static buffer scratch(const context& ctx, type_tag type, std::size_t count);
    /// The same for a result, which may live long and so must not be given a block much too large.
    static buffer recycled(const context& ctx, type_tag type, std::size_t count);
    /// The same for what changes its size from call to call, as a search's frontier does. Blocks of
    /// a few sizes serve them all.
    static buffer varying(const context& ctx, type_tag type, std::size_t count);
    /// A user's memory, which is called `what` in errors.
    static buffer foreign(const context& ctx, type_tag type, std::size_t count, cl_mem memory,
                          std::string_view what);
    static buffer from_host(const context& ctx, type_tag type, std::size_t count, const void* data);

    [[nodiscard]] const context& owner() const;
    [[nodiscard]] type_tag type() const;
    [[nodiscard]] std::size_t size() const;
    [[nodiscard]] std::size_t bytes() const;
    /// Null if the buffer is empty.
    [[nodiscard]] cl_mem memory() const;

    /// The same, or what a user's sub-buffer is part of.
    [[nodiscard]] cl_mem whole_memory() const;

    /// Offsets and lengths are in bytes. Both calls wait.
    void write(std::size_t offset, std::size_t length, const void* from) const;
    void read(std::size_t offset, std::size_t length, void* to) const;

    /// For a buffer that was made before its size was known. The memory stays.
    void shorten(std::size_t count);

    /// Zero is all zero bits in every type, so this needs no kernel.
    void set_to_zero() const { fill(0); }
    /// Indices of -1, which stand for padding or for none, or values that are NaN.
    void set_all_bits() const { fill(~cl_uint{0}); }

    /// Overwrites the start of `to`, which is at least as large.
    void copy_to(const buffer& to) const;

    [[nodiscard]] buffer clone() const;

    /// For what each refresh makes anew.
    [[nodiscard]] buffer recycled_clone() const;

    template <class T>
    [[nodiscard]] std::vector<T> to_host() const {
        std::vector<T> result(size());
        read(0, bytes(), result.data());
        return result;
    }

private:
    friend class weak_buffer;
    enum class source { driver, pool, pool_snugly, pool_in_steps };
    struct allocation;

    buffer(const context& ctx, type_tag type, std::size_t count, source from);

    void fill(cl_uint word) const;

    [[nodiscard]] const allocation& held() const;

    std::shared_ptr<allocation> shared_;
};

/// Knows a buffer without keeping it alive.
class weak_buffer {
public:
    weak_buffer() = default;
    explicit weak_buffer(const buffer& known) : shared_(known.shared_) {}

    /// Empty once all its owners have let go.
    [[nodiscard]] std::optional<buffer> lock() const;

private:
    std::weak_ptr<buffer::allocation> shared_;
};

/// Elements offset, offset + stride, ... of a buffer.
struct strided {
    buffer storage;
    std::size_t offset = 0;
    std::size_t size = 0;
    std::size_t stride = 1;

    static strided whole(const buffer& storage);

    [[nodiscard]] const context& owner() const { return storage.owner(); }
    [[nodiscard]] type_tag type() const { return storage.type(); }

    [[nodiscard]] bool is_same_as(const strided& other) const;
    /// Errs towards yes.
    [[nodiscard]] bool may_overlap(const strided& other) const;

private:
    [[nodiscard]] std::size_t last() const { return offset + (size - 1) * stride; }
};

} // namespace sparsecl::detail

#ifndef SPARSECL_COMPILED
#include "buffer.ipp"
#endif
