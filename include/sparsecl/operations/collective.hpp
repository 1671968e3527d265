// What a method asks of the processes that share its vectors.
#pragma once

#include "../opencl/buffer.hpp"

#include <functional>
#include <map>

namespace sparsecl::detail {

/// Every process makes the same calls in the same order.
class collective {
public:
    collective() = default;
    collective(const collective&) = delete;
    collective& operator=(const collective&) = delete;
    virtual ~collective() = default;

    using step = std::function<void()>;
    /// Of this process's elements among those of all.
    struct place {
        std::size_t first;
        std::size_t total;
    };

    /// Replaces `count` floating-point values on the host by their sums over the processes.
    /// `meanwhile` runs while they travel.
    virtual void add_up(type_tag type, void* values, std::size_t count,
                        const step& meanwhile = {}) const = 0;
    /// The same for their maxima. NaN counts as infinity.
    virtual void take_largest(std::span<double> values) const = 0;
    /// Gives all the bytes of the first process.
    virtual void follow_first(void* bytes, std::size_t size) const = 0;
    [[nodiscard]] virtual place place_of(std::size_t own) const = 0;

    /// If `work` throws on any process, this does on all. That costs each exchange in it a check.
    virtual void run_together(const step& work) const = 0;
    /// Within that, spares those checks for work that has run before, and so has its kernels. It
    /// must not branch on what it reads: if the device fails or is full, the work goes on without
    /// it, and the next check throws.
    virtual void run_unchecked(const context& ctx, const step& work) const = 0;
    /// For a process's own work among exchanges. If it throws, this returns false, and the next
    /// check throws.
    virtual bool run_alone(const step& work) const = 0;
};

// In all that follows, null stands for a single process.

/// Returns what `work` does.
template <class Work>
auto together(const collective* ranks, Work work) {
    if (ranks == nullptr) return work();
    if constexpr (std::is_void_v<decltype(work())>) {
        ranks->run_together(std::ref(work));
    } else {
        std::optional<decltype(work())> result;
        ranks->run_together([&] { result.emplace(work()); });
        return decltype(work())(std::move(result.value()));
    }
}

collective::place place_among(const collective* ranks, std::size_t own);
double sum_over(const collective* ranks, double own);
double largest_over(const collective* ranks, double own);
bool holds_anywhere(const collective* ranks, bool holds);

/// Throws on the processes that give fewer of `what` than another does.
void require_same_count(const collective* ranks, std::size_t count, std::string_view what);

/// Replaces the 2-norms of this process's parts of some vectors by those of the whole vectors, with
/// one all-reduce.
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

    /// With one all-reduce, leaves each with the total over all `ranks`. What `meanwhile` enqueues
    /// runs during that. Waits.
    void share(const buffer& sums, const collective& ranks, const collective::step& meanwhile = {});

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
