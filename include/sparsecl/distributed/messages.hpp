// An MPI communicator of our own, and the exchanges that set-up and the solvers need.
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
#include <cmath>
#include <optional>

namespace sparsecl::detail::mpi {

inline void check(int status) {
    if (status == MPI_SUCCESS) return;
    std::array<char, MPI_MAX_ERROR_STRING> text{};
    int length = 0;
    MPI_Error_string(status, text.data(), &length);
    fail<error>({"MPI failed: ", text.data()});
}

/// So many bytes as one element, since MPI counts in ints.
class element_type {
public:
    explicit element_type(std::size_t bytes) {
        check(MPI_Type_contiguous(static_cast<int>(bytes), MPI_BYTE, &raw));
        check(MPI_Type_commit(&raw));
    }
    element_type(const element_type&) = delete;
    element_type& operator=(const element_type&) = delete;
    ~element_type() { MPI_Type_free(&raw); }

    MPI_Datatype raw{};
};

/// The items of a list that go to one rank, or come from it.
struct message {
    int rank;
    std::size_t start;
    std::size_t count;
};

/// The messages that make up a list, in the order of their ranks.
struct messages : std::vector<message> {
    [[nodiscard]] std::size_t items() const { return empty() ? 0 : back().start + back().count; }

    /// Up to so many runs of messages, with about equal numbers of items.
    [[nodiscard]] std::vector<std::span<const message>> in_pieces(std::size_t most) const {
        const auto piece_of = [&](const message& each) {
            return (each.start + each.count / 2) * most / items();
        };
        std::vector<std::span<const message>> pieces;
        for (auto first = begin(); first != end();) {
            const auto last = std::find_if(first, end(), [&](const message& each) {
                return piece_of(each) != piece_of(*first);
            });
            pieces.emplace_back(std::exchange(first, last), last);
        }
        return pieces;
    }

    /// For the next items of the list.
    void add(int rank, std::size_t count) {
        if (count == 0) return;
        if (empty() || back().rank != rank) push_back({rank, items(), 0});
        back().count += count;
        if (back().count > INT_MAX)
            fail<overflow_error>({"a rank can send at most ", INT_MAX, " items to another"});
    }
};

/// A list in host memory, which is sent or received a few messages at a time.
struct list_in_pieces {
    std::vector<std::span<const message>> pieces;
    void* items = nullptr;
    /// Is called with a piece's number before that is sent, or once it has come.
    std::function<void(std::size_t)> attend{};
};

template <class T>
struct received {
    std::vector<T> items;
    messages sources;
};

/// What a rank has sent so far.
struct traffic {
    std::size_t all_reduces = 0;
    std::size_t checks = 0;
    /// To its neighbours.
    std::size_t bytes = 0;
};

class group : public collective {
public:
    explicit group(MPI_Comm theirs) {
        int is_running = 0;
        MPI_Initialized(&is_running);
        if (is_running == 0 || has_ended() || theirs == MPI_COMM_NULL)
            fail<invalid_argument>({"a communicator needs MPI to be running, and cannot be null"});
        check(MPI_Comm_dup(theirs, &raw));
        MPI_Comm_rank(raw, &rank);
        MPI_Comm_size(raw, &size);
    }
    ~group() override {
        if (!has_ended()) MPI_Comm_free(&raw);
    }

    void add_up(type_tag type, void* values, std::size_t count,
                const step& meanwhile = {}) const override {
        const auto reals = static_cast<int>(count * type.bytes / type.real_part().bytes);
        MPI_Datatype real = type.needs_fp64() ? MPI_DOUBLE : MPI_FLOAT;
        if (!meanwhile) return all_reduce(values, reals, real, MPI_SUM);
        check_in();
        ++sent.all_reduces;
        MPI_Request request{};
        check(MPI_Iallreduce(MPI_IN_PLACE, values, reals, real, MPI_SUM, raw, &request));
        const std::exception_ptr failure = failure_of(meanwhile);
        check(MPI_Wait(&request, MPI_STATUS_IGNORE));
        if (failure) std::rethrow_exception(failure);
    }
    void take_largest(std::span<double> values) const override {
        for (double& value : values) value = std::isnan(value) ? HUGE_VAL : value;
        all_reduce(values.data(), static_cast<int>(values.size()), MPI_DOUBLE, MPI_MAX);
    }
    void follow_first(void* bytes, std::size_t count) const override {
        check_in();
        broadcast(bytes, count, 0);
    }
    [[nodiscard]] place place_of(std::size_t own) const override {
        std::uint64_t end = own;
        std::uint64_t total = own;
        all_reduce(&total, 1, MPI_UINT64_T, MPI_SUM);
        check(MPI_Scan(MPI_IN_PLACE, &end, 1, MPI_UINT64_T, MPI_SUM, raw));
        return {end - own, total};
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

    [[nodiscard]] bool holds_everywhere(bool holds) const { return !holds_anywhere(this, !holds); }

    template <class T>
    [[nodiscard]] std::vector<T> one_from_each(const T& own) const {
        std::vector<T> all(static_cast<std::size_t>(size));
        check_in();
        check(MPI_Allgather(&own, sizeof(T), MPI_BYTE, all.data(), sizeof(T), MPI_BYTE, raw));
        return all;
    }

    /// Throws unless all ranks give the same bytes.
    void require_same(std::span<const std::byte> own, std::string_view complaint) const {
        std::size_t length = own.size();
        follow_first(&length, sizeof(length));
        std::vector<std::byte> first(own.begin(), own.end());
        first.resize(length);
        follow_first(first.data(), length);
        if (!holds_everywhere(std::ranges::equal(own, first))) fail<invalid_argument>({complaint});
    }

    /// The ranks' lists, one after another.
    template <class T>
    [[nodiscard]] std::vector<T> joined(const std::vector<T>& own) const {
        std::vector<int> counts;
        std::vector<int> starts{0};
        for (const std::size_t count : one_from_each(own.size())) {
            if (count > static_cast<std::size_t>(INT_MAX - starts.back()))
                fail<overflow_error>({"a rank can gather at most ", INT_MAX, " items"});
            counts.push_back(static_cast<int>(count));
            starts.push_back(starts.back() + counts.back());
        }
        std::vector<T> all(static_cast<std::size_t>(starts.back()));
        const element_type element(sizeof(T));
        check_in();
        check(MPI_Allgatherv(own.data(), static_cast<int>(own.size()), element.raw, all.data(),
                             counts.data(), starts.data(), element.raw, raw));
        return all;
    }

    /// The items have so many bytes. Waits only for those ranks, and lets none of them wait in vain
    /// if a list's own step throws.
    virtual void trade(const list_in_pieces& outgoing, const list_in_pieces& incoming,
                       std::size_t bytes) const {
        check_in();
        if (outgoing.pieces.empty() && incoming.pieces.empty()) return;
        const element_type element(bytes);
        const auto start = [&](const list_in_pieces& list, std::size_t piece,
                               std::vector<MPI_Request>& requests) {
            for (const message& each : list.pieces[piece])
                requests.push_back(post(&list == &outgoing,
                                        static_cast<std::byte*>(list.items) + each.start * bytes,
                                        each, element));
        };
        std::exception_ptr failure;
        const auto attend = [&](const list_in_pieces& list, std::size_t piece) {
            if (list.attend && !failure) failure = failure_of([&] { list.attend(piece); });
        };
        std::vector<std::vector<MPI_Request>> receives(incoming.pieces.size());
        for (std::size_t k = 0; k < receives.size(); ++k) start(incoming, k, receives[k]);
        // Takes in one piece that has come, and returns whether any is still awaited.
        const auto take_one = [&] {
            for (std::size_t k = 0; k < receives.size(); ++k)
                if (!receives[k].empty() && are_done(receives[k])) {
                    receives[k].clear();
                    attend(incoming, k);
                    break;
                }
            return std::ranges::any_of(receives, [](const auto& open) { return !open.empty(); });
        };

        std::vector<MPI_Request> sends;
        for (std::size_t k = 0; k < outgoing.pieces.size(); ++k) {
            attend(outgoing, k);
            start(outgoing, k, sends);
            for (const message& each : outgoing.pieces[k]) sent.bytes += each.count * bytes;
            take_one();
        }
        while (take_one()) {
        }
        check(MPI_Waitall(static_cast<int>(sends.size()), sends.data(), MPI_STATUSES_IGNORE));
        if (failure) std::rethrow_exception(failure);
    }

    /// The same in one piece, for ranks that do not know who will send to them.
    template <class T>
    [[nodiscard]] received<T> exchange(std::vector<T> items, const messages& targets) const {
        return together([&] {
            received<T> all{{}, sources_for(targets)};
            all.items.resize(all.sources.items());
            trade({targets.in_pieces(1), items.data()},
                  {all.sources.in_pieces(1), all.items.data()}, sizeof(T));
            return all;
        });
    }

    MPI_Comm raw{};
    int rank = 0;
    int size = 1;
    mutable traffic sent;

private:
    enum tag : int { items_tag, count_tag };

    /// Takes a rank to the end of the together() at some depth. It is no std::exception, so that no
    /// handler of errors stops it.
    struct unwinding {
        const group* ranks;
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
        mode_scope(const group& ranks, mode wanted) : ranks_(&ranks), outer_(ranks.mode_) {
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

        const group* ranks_;
        mode outer_;
    };

    /// Starts to send or to receive.
    [[nodiscard]] virtual MPI_Request post(bool sends, void* items, const message& each,
                                           const element_type& element) const {
        MPI_Request request{};
        const auto count = static_cast<int>(each.count);
        check(sends ? MPI_Isend(items, count, element.raw, each.rank, items_tag, raw, &request)
                    : MPI_Irecv(items, count, element.raw, each.rank, items_tag, raw, &request));
        return request;
    }

    static bool are_done(std::vector<MPI_Request>& requests) {
        int done = 0;
        check(MPI_Testall(static_cast<int>(requests.size()), requests.data(), &done,
                          MPI_STATUSES_IGNORE));
        return done != 0;
    }

    static bool has_ended() {
        int ended = 0;
        MPI_Finalized(&ended);
        return ended != 0;
    }

    static std::exception_ptr failure_of(const step& work) try {
        work();
        return nullptr;
    } catch (...) {
        return std::current_exception();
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

    void check_in() const {
        if (mode_.is_checked) unwind_if_any(mode_.depth);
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

    void all_reduce(void* values, int count, MPI_Datatype type, MPI_Op how) const {
        check_in();
        ++sent.all_reduces;
        check(MPI_Allreduce(MPI_IN_PLACE, values, count, type, how, raw));
    }

    void broadcast(void* bytes, std::size_t count, int from) const {
        check(MPI_Bcast(bytes, static_cast<int>(count), MPI_BYTE, from, raw));
    }

    /// Tells the targets their counts, with no message to any other rank (Hoefler, Siebert and
    /// Lumsdaine, "Scalable communication protocols for dynamic sparse data exchange", 2010). The
    /// check before it keeps one round apart from the next.
    [[nodiscard]] messages sources_for(const messages& targets) const {
        std::vector<MPI_Request> sends(targets.size());
        std::map<int, std::size_t> counts;
        check_in();
        for (std::size_t k = 0; k < targets.size(); ++k)
            check(MPI_Issend(&targets[k].count, sizeof(std::size_t), MPI_BYTE, targets[k].rank,
                             count_tag, raw, &sends[k]));
        MPI_Request barrier{};
        for (int are_sent = 0, is_over = 0; is_over == 0;) {
            int has_come = 0;
            MPI_Status status;
            check(MPI_Iprobe(MPI_ANY_SOURCE, count_tag, raw, &has_come, &status));
            if (has_come != 0) {
                check(MPI_Recv(&counts[status.MPI_SOURCE], sizeof(std::size_t), MPI_BYTE,
                               status.MPI_SOURCE, count_tag, raw, MPI_STATUS_IGNORE));
            } else if (are_sent != 0) {
                check(MPI_Test(&barrier, &is_over, MPI_STATUS_IGNORE));
            } else {
                are_sent = are_done(sends) ? 1 : 0;
                if (are_sent != 0) check(MPI_Ibarrier(raw, &barrier));
            }
        }
        ++sent.all_reduces;
        messages sources;
        for (const auto& [from, count] : counts) sources.add(from, count);
        return sources;
    }

    mutable mode mode_;
    /// What went wrong on this rank since the last check.
    mutable std::exception_ptr held_back_;
};

} // namespace sparsecl::detail::mpi
