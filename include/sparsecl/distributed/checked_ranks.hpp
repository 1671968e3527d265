// An MPI communicator of our own, on which an error of one rank reaches all.
//
// Within together(), each exchange starts with a check: an all-reduce that asks whether any rank
// has failed. A rank that throws leaves its work, and answers the next such check from the end of
// that together(). The others then leave theirs too, past any handler on the way, and all throw
// there.
#pragma once

#include "../opencl/context_state.hpp"
#include "../operations/collective.hpp"
#include "sent_error.hpp"

#include <mpi.h>

#include <climits>

namespace sparsecl::detail::mpi {

inline void check(int status) {
    if (status == MPI_SUCCESS) return;
    std::array<char, MPI_MAX_ERROR_STRING> text{};
    int length = 0;
    MPI_Error_string(status, text.data(), &length);
    fail<error>({"MPI failed: ", text.data()});
}

/// What a rank has sent so far.
struct traffic {
    std::size_t all_reduces = 0;
    std::size_t checks = 0;
    /// To its neighbours.
    std::size_t bytes = 0;
};

class checked_ranks : public collective {
public:
    explicit checked_ranks(MPI_Comm theirs) {
        int is_running = 0;
        MPI_Initialized(&is_running);
        if (is_running == 0 || has_ended() || theirs == MPI_COMM_NULL)
            fail<invalid_argument>({"a communicator needs MPI to be running, and cannot be null"});
        check(MPI_Comm_dup(theirs, &raw));
        MPI_Comm_rank(raw, &rank);
        MPI_Comm_size(raw, &size);
    }
    ~checked_ranks() override {
        if (!has_ended()) MPI_Comm_free(&raw);
    }

    void run_together(const step& work) const override {
        const std::size_t own_depth = mode_.depth + 1;
        try {
            if (const std::exception_ptr failure = failure_in({own_depth, true}, work); !held_back_)
                held_back_ = failure;
            unwind_if_any(own_depth);
        } catch (const unwinding& order) {
            if (order.ranks != this || order.depth < own_depth) throw;
            std::rethrow_exception(order.failure);
        }
    }
    void run_unchecked(const context& ctx, const step& work) const override {
        // The others will not come to a check, so waiting for one would hang.
        if (const std::exception_ptr failure =
                failure_in({mode_.depth, false, &state_of(ctx)}, work))
            throw unwinding{this, 1, failure};
    }
    bool run_alone(const step& work) const override {
        if (!is_within_a_call()) return run_together(work), true;
        const std::exception_ptr failure = failure_in({mode_.depth, mode_.is_checked}, work);
        if (!held_back_) held_back_ = failure;
        return !failure;
    }

    /// Returns what `work` does.
    template <class Work>
    auto together(Work work) const {
        return detail::together(this, std::move(work));
    }

    /// Whether a check is still to come.
    [[nodiscard]] bool is_within_a_call() const { return mode_.depth != 0; }

    MPI_Comm raw{};
    int rank = 0;
    int size = 1;
    mutable traffic sent;

protected:
    static std::exception_ptr failure_of(const step& work) try {
        work();
        return nullptr;
    } catch (...) {
        return std::current_exception();
    }

    /// Every exchange starts with this.
    void check_in() const {
        if (mode_.is_checked) unwind_if_any(mode_.depth);
    }

    void broadcast(void* bytes, std::size_t count, int from) const {
        check(MPI_Bcast(bytes, static_cast<int>(count), MPI_BYTE, from, raw));
    }

private:
    /// Takes a rank to the end of the together() at some depth. It is no std::exception, so that no
    /// handler of errors stops it.
    struct unwinding {
        const checked_ranks* ranks;
        std::size_t depth;
        std::exception_ptr failure;
    };

    struct mode {
        /// How many calls of together() are running.
        std::size_t depth = 0;
        bool is_checked = false;
        /// A device that holds its failures back.
        context_state* device = nullptr;
    };

    class mode_scope {
    public:
        mode_scope(const checked_ranks& ranks, mode wanted) : ranks_(&ranks), outer_(ranks.mode_) {
            enter(wanted);
        }
        mode_scope(const mode_scope&) = delete;
        mode_scope& operator=(const mode_scope&) = delete;
        ~mode_scope() { enter(outer_); }

    private:
        void enter(mode next) const {
            if (context_state* const device = ranks_->mode_.device) device->held_failure = nullptr;
            if (next.device != nullptr) next.device->held_failure = &ranks_->held_back_;
            ranks_->mode_ = next;
        }

        const checked_ranks* ranks_;
        mode outer_;
    };

    static bool has_ended() {
        int ended = 0;
        MPI_Finalized(&ended);
        return ended != 0;
    }

    /// What `work` has thrown, unless that is an unwinding.
    [[nodiscard]] std::exception_ptr failure_in(mode wanted, const step& work) const try {
        const mode_scope scope(*this, wanted);
        work();
        return nullptr;
    } catch (const unwinding&) {
        throw;
    } catch (...) {
        return std::current_exception();
    }

    /// Of the ranks that hold an error back, the outermost and then the first tells it to all.
    void unwind_if_any(std::size_t depth) const {
        const std::exception_ptr failure = std::exchange(held_back_, nullptr);
        std::array<int, 2> first{failure ? static_cast<int>(depth) : INT_MAX, rank};
        ++sent.checks;
        check(MPI_Allreduce(MPI_IN_PLACE, first.data(), 1, MPI_2INT, MPI_MINLOC, raw));
        const auto [its_depth, teller] = first;
        if (its_depth == INT_MAX) return;
        sent_error error;
        std::string what = teller == rank ? error.take(failure) : "";
        error.length = what.size();
        broadcast(&error, sizeof(error), teller);
        what.resize(error.length);
        broadcast(what.data(), what.size(), teller);
        if (!what.starts_with("rank ")) what = join({"rank ", teller, ": ", what});
        throw unwinding{this, static_cast<std::size_t>(its_depth), error.with_message(what)};
    }

    mutable mode mode_;
    /// What went wrong on this rank since the last check.
    mutable std::exception_ptr held_back_;
};

} // namespace sparsecl::detail::mpi
