// The host's threads, for the length of one analysis.
#pragma once

#include <algorithm>
#include <condition_variable>
#include <deque>
#include <exception>
#include <functional>
#include <mutex>
#include <thread>
#include <utility>
#include <vector>

namespace sparsecl::detail {

class thread_pool {
public:
    /// The caller counts as one of the threads.
    explicit thread_pool(std::size_t threads) {
        workers_.reserve(threads);
        try {
            while (workers_.size() + 1 < threads)
                workers_.emplace_back([this] { work_until([this] { return is_closing_; }); });
        } catch (const std::exception&) { // fewer threads give the same results
        }
    }
    thread_pool(const thread_pool&) = delete;
    thread_pool& operator=(const thread_pool&) = delete;
    ~thread_pool() {
        changing([&] { is_closing_ = true; });
        for (std::thread& worker : workers_) worker.join();
    }

    /// Runs `first` and every task that is spawned meanwhile, and then throws what any of them did.
    void run(const std::function<void()>& first) {
        spawn(first);
        work_until([this] { return unfinished_ == 0; });
        if (failure_) std::rethrow_exception(std::exchange(failure_, nullptr));
    }

    /// For a task of run().
    void spawn(std::function<void()> task) {
        changing([&] {
            tasks_.push_back(std::move(task));
            ++unfinished_;
        });
    }

    /// Calls body(0), ..., body(count - 1) in any order, with the help of idle threads.
    void for_each(std::size_t count, const std::function<void(std::size_t)>& body) {
        if (count <= 1 || workers_.empty()) {
            for (std::size_t i = 0; i < count; ++i) body(i);
            return;
        }
        loop shared{&body, count};
        std::unique_lock lock(mutex_);
        loops_.push_back(&shared);
        changed_.notify_all();
        while (shared.started < count) take_turn(shared, lock);
        loop_ended_.wait(lock, [&] { return shared.finished == count; });
        if (shared.failure) std::rethrow_exception(shared.failure);
    }

    /// Calls body(begin, end) for ranges that cover [0, n), of `grain` or more each.
    void for_ranges(std::size_t n, std::size_t grain,
                    const std::function<void(std::size_t, std::size_t)>& body) {
        const std::size_t count = std::clamp<std::size_t>(n / grain, 1, 4 * (workers_.size() + 1));
        for_each(count, [&](std::size_t i) { body(n * i / count, n * (i + 1) / count); });
    }

private:
    struct loop {
        const std::function<void(std::size_t)>* body;
        std::size_t count;
        std::size_t started = 0;
        std::size_t finished = 0;
        std::exception_ptr failure{};
    };

    template <class Change>
    void changing(Change change) {
        const std::lock_guard lock(mutex_);
        change();
        changed_.notify_all();
    }

    /// Keeps what the call throws in `failure`.
    static void unlocked(std::unique_lock<std::mutex>& lock, std::exception_ptr& failure,
                         std::function<void()> call) {
        lock.unlock();
        std::exception_ptr thrown;
        try {
            std::exchange(call, nullptr)();
        } catch (...) {
            thrown = std::current_exception();
        }
        lock.lock();
        if (thrown) failure = thrown;
    }

    void take_turn(loop& shared, std::unique_lock<std::mutex>& lock) {
        const std::size_t i = shared.started++;
        if (shared.started == shared.count) std::erase(loops_, &shared);
        unlocked(lock, shared.failure, [&shared, i] { (*shared.body)(i); });
        if (++shared.finished == shared.count) loop_ended_.notify_all();
    }

    /// Loops come before tasks, since a thread waits for each.
    void work_until(const std::function<bool()>& is_done) {
        std::unique_lock lock(mutex_);
        for (;;) {
            changed_.wait(lock, [&] { return is_done() || !loops_.empty() || !tasks_.empty(); });
            if (is_done()) return;
            if (!loops_.empty()) {
                take_turn(*loops_.front(), lock);
                continue;
            }
            std::function<void()> task = std::move(tasks_.front());
            tasks_.pop_front();
            unlocked(lock, failure_, std::move(task));
            if (--unfinished_ == 0) changed_.notify_all();
        }
    }

    std::mutex mutex_;
    std::condition_variable changed_;
    std::condition_variable loop_ended_;
    std::deque<std::function<void()>> tasks_;
    std::vector<loop*> loops_;
    std::size_t unfinished_ = 0;
    std::exception_ptr failure_;
    bool is_closing_ = false;
    std::vector<std::thread> workers_;
};

/// As many as have work for some milliseconds. `allowed` is 0 for all of the host's cores.
inline std::size_t threads_for(std::size_t entries, std::size_t allowed) {
    constexpr std::size_t entries_a_thread = 20'000;
    return std::min(entries / entries_a_thread + 1,
                    allowed != 0 ? allowed : std::max(std::thread::hardware_concurrency(), 1U));
}

} // namespace sparsecl::detail
