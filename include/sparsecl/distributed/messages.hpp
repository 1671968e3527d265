// An MPI communicator of our own, and the exchanges that set-up and the solvers need.
#pragma once

#include "../solvers/collective.hpp"

#include <mpi.h>

#include <climits>
#include <cmath>
#include <exception>
#include <optional>

namespace sparsecl::detail::mpi {

inline void check(int status) {
    if (status == MPI_SUCCESS) return;
    std::array<char, MPI_MAX_ERROR_STRING> text{};
    int length = 0;
    MPI_Error_string(status, text.data(), &length);
    fail<error>({"MPI failed: ", text.data()});
}

/// Its real part's, for a complex type.
inline MPI_Datatype real_type(type_tag type) {
    return type.needs_fp64() ? MPI_DOUBLE : MPI_FLOAT;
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

/// A list, whose elements from starts[r] to starts[r + 1] go to rank r or came from there.
template <class T>
struct by_rank {
    std::vector<T> items;
    std::vector<int> starts;

    [[nodiscard]] std::vector<int> counts() const {
        std::vector<int> all(starts.size() - 1);
        for (std::size_t r = 0; r < all.size(); ++r) all[r] = starts[r + 1] - starts[r];
        return all;
    }
};

/// An exception's type and what it holds besides its message, as numbers that can be sent.
struct sent_error {
    template <class... Errors>
    struct kinds {
        /// The first that fits, or the last.
        static std::size_t of(const std::exception& failure) {
            std::size_t kind = 0;
            (void)((dynamic_cast<const Errors*>(&failure) != nullptr || (++kind, false)) || ...);
            return std::min(kind, sizeof...(Errors) - 1);
        }
        static void raise(std::size_t kind, const std::string& what, std::size_t place) {
            ((kind-- == 0 ? raise_one<Errors>(what, place) : void()), ...);
        }
    };
    template <class Error>
    static void raise_one(const std::string& what, std::size_t place) {
        if constexpr (std::constructible_from<Error, std::string, std::size_t>)
            throw Error(what, place);
        else
            throw Error(what);
    }
    using all =
        kinds<dimension_error, invalid_argument, overflow_error, out_of_memory, io_error,
              parse_error, pivot_error, negative_cycle_error, build_error, device_error, error>;

    std::size_t kind = 0;
    std::size_t place = 0;
    std::size_t length = 0;
};

class group final : public collective {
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

    void add_up(type_tag type, void* values, std::size_t count) const override {
        const std::size_t reals = count * type.bytes / type.real_part().bytes;
        ++all_reduces;
        check(MPI_Allreduce(MPI_IN_PLACE, values, static_cast<int>(reals), real_type(type), MPI_SUM,
                            raw));
    }
    [[nodiscard]] double largest(double own) const override {
        double all = std::isnan(own) ? HUGE_VAL : own;
        check(MPI_Allreduce(MPI_IN_PLACE, &all, 1, MPI_DOUBLE, MPI_MAX, raw));
        return all;
    }
    void follow_first(void* bytes, std::size_t count) const override { broadcast(bytes, count, 0); }

    [[nodiscard]] bool holds_everywhere(bool holds) const {
        int all = holds ? 1 : 0;
        check(MPI_Allreduce(MPI_IN_PLACE, &all, 1, MPI_INT, MPI_MIN, raw));
        return all != 0;
    }

    template <class T>
    [[nodiscard]] std::vector<T> one_from_each(const T& own) const {
        std::vector<T> all(static_cast<std::size_t>(size));
        check(MPI_Allgather(&own, sizeof(T), MPI_BYTE, all.data(), sizeof(T), MPI_BYTE, raw));
        return all;
    }

    /// The ranks' lists, one after another.
    template <class T>
    [[nodiscard]] std::vector<T> joined(const std::vector<T>& own) const {
        return joined(own, starts_of(one_from_each(own.size())));
    }
    template <class T>
    [[nodiscard]] std::vector<T> joined(const std::vector<T>& own,
                                        const std::vector<int>& starts) const {
        by_rank<T> all{std::vector<T>(static_cast<std::size_t>(starts.back())), starts};
        const element_type element(sizeof(T));
        check(MPI_Allgatherv(own.data(), static_cast<int>(own.size()), element.raw,
                             all.items.data(), all.counts().data(), starts.data(), element.raw,
                             raw));
        return std::move(all.items);
    }

    /// Sends `counts[r]` of the items to each rank r in turn.
    template <class T>
    [[nodiscard]] by_rank<T> exchange(const std::vector<T>& items,
                                      const std::vector<std::size_t>& counts) const {
        std::vector<std::size_t> coming(counts.size());
        check(MPI_Alltoall(counts.data(), sizeof(std::size_t), MPI_BYTE, coming.data(),
                           sizeof(std::size_t), MPI_BYTE, raw));
        by_rank<T> sent;
        by_rank<T> received;
        together([&] {
            sent.starts = starts_of(counts);
            received.starts = starts_of(coming);
            received.items.resize(static_cast<std::size_t>(received.starts.back()));
        });
        const element_type element(sizeof(T));
        check(MPI_Alltoallv(items.data(), sent.counts().data(), sent.starts.data(), element.raw,
                            received.items.data(), received.counts().data(), received.starts.data(),
                            element.raw, raw));
        return received;
    }

    static std::vector<int> starts_of(const std::vector<std::size_t>& counts) {
        std::vector<int> starts(counts.size() + 1);
        for (std::size_t r = 0, sum = 0; r < counts.size(); ++r) {
            sum += counts[r];
            if (sum > INT_MAX)
                fail<overflow_error>(
                    {"a rank can send or receive at most ", INT_MAX, " items at once"});
            starts[r + 1] = static_cast<int>(sum);
        }
        return starts;
    }

    /// `work` does not communicate. If it throws on any rank, this does on all.
    template <class Work>
    auto together(Work work) const {
        if constexpr (std::is_void_v<decltype(work())>) {
            together([&] { return work(), true; });
        } else {
            std::optional<decltype(work())> result;
            std::exception_ptr failure;
            try {
                result.emplace(work());
            } catch (...) {
                failure = std::current_exception();
            }
            throw_if_any(failure);
            return *std::move(result);
        }
    }

    /// All ranks throw the error of the first that has one.
    void throw_if_any(const std::exception_ptr& failure) const {
        int first = failure ? rank : size;
        check(MPI_Allreduce(MPI_IN_PLACE, &first, 1, MPI_INT, MPI_MIN, raw));
        if (first == size) return;
        sent_error sent;
        std::string what = first == rank ? describe(failure, sent) : "";
        sent.length = what.size();
        broadcast(&sent, sizeof(sent), first);
        what.resize(sent.length);
        broadcast(what.data(), what.size(), first);
        sent_error::all::raise(sent.kind, join({"rank ", first, ": ", what}), sent.place);
    }

    MPI_Comm raw{};
    int rank = 0;
    int size = 1;
    mutable std::size_t all_reduces = 0;
    mutable std::size_t running_solves = 0;
    /// What a rank's own preconditioner threw during the solve that is running.
    mutable std::exception_ptr held_back;

private:
    static bool has_ended() {
        int ended = 0;
        MPI_Finalized(&ended);
        return ended != 0;
    }

    void broadcast(void* bytes, std::size_t count, int from) const {
        check(MPI_Bcast(bytes, static_cast<int>(count), MPI_BYTE, from, raw));
    }

    static std::string describe(const std::exception_ptr& failure, sent_error& sent) try {
        std::rethrow_exception(failure);
    } catch (const std::bad_alloc&) {
        sent.kind = sent_error::all::of(out_of_memory(""));
        return "out of host memory";
    } catch (const std::exception& thrown) {
        sent.kind = sent_error::all::of(thrown);
        if (const auto* pivot = dynamic_cast<const pivot_error*>(&thrown))
            sent.place = pivot->row();
        if (const auto* parse = dynamic_cast<const parse_error*>(&thrown))
            sent.place = parse->line();
        return thrown.what();
    } catch (...) {
        sent.kind = sent_error::all::of(error(""));
        return "an exception that is no std::exception";
    }
};

} // namespace sparsecl::detail::mpi
