// The exchanges between ranks that set-up and the solvers need.
#pragma once

#include "checked_ranks.hpp"
#include "messages.hpp"

#include <cmath>

namespace sparsecl::detail::mpi {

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

class group : public checked_ranks {
public:
    using checked_ranks::checked_ranks;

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

private:
    enum tag : int { items_tag, count_tag };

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

    void all_reduce(void* values, int count, MPI_Datatype type, MPI_Op how) const {
        check_in();
        ++sent.all_reduces;
        check(MPI_Allreduce(MPI_IN_PLACE, values, count, type, how, raw));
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
        std::vector<MPI_Request> barrier;
        while (barrier.empty() || !are_done(barrier)) {
            int has_come = 0;
            MPI_Status status;
            check(MPI_Iprobe(MPI_ANY_SOURCE, count_tag, raw, &has_come, &status));
            if (has_come != 0)
                check(MPI_Recv(&counts[status.MPI_SOURCE], sizeof(std::size_t), MPI_BYTE,
                               status.MPI_SOURCE, count_tag, raw, MPI_STATUS_IGNORE));
            if (barrier.empty() && are_done(sends))
                check(MPI_Ibarrier(raw, &barrier.emplace_back()));
        }
        ++sent.all_reduces;
        messages sources;
        for (const auto& [from, count] : counts) sources.add(from, count);
        return sources;
    }
};

} // namespace sparsecl::detail::mpi
