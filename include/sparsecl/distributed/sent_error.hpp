// An exception of one rank, in a form that the others can throw too.
#pragma once

#include "../core/error.hpp"

#include <algorithm>
#include <exception>

namespace sparsecl::detail::mpi {

class group;

/// A base of the exceptions that all of these ranks throw at once, so that none need be told again.
struct known_to_all {
    const group* ranks;
};

/// An exception's type and what it holds besides its message, as numbers that can be sent.
class sent_error {
public:
    /// Returns the message.
    std::string take(const std::exception_ptr& failure) try {
        std::rethrow_exception(failure);
    } catch (const std::bad_alloc&) {
        kind_ = all::of(out_of_memory(""));
        return "out of host memory";
    } catch (const std::exception& thrown) {
        kind_ = all::of(thrown);
        if (const auto* pivot = dynamic_cast<const pivot_error*>(&thrown)) place_ = pivot->row();
        if (const auto* parse = dynamic_cast<const parse_error*>(&thrown)) place_ = parse->line();
        return thrown.what();
    } catch (...) {
        kind_ = all::of(error(""));
        return "an exception that is no std::exception";
    }

    void raise(const std::string& what, const group& ranks) const {
        all::raise(kind_, what, place_, {&ranks});
    }

    /// Of the message.
    std::size_t length = 0;

private:
    template <class Error>
    struct marked : Error, known_to_all {
        marked(const Error& plain, known_to_all mark) : Error(plain), known_to_all(mark) {}
    };

    template <class Error>
    static void raise_one(const std::string& what, std::size_t place, known_to_all mark) {
        if constexpr (std::constructible_from<Error, std::string, std::size_t>)
            throw marked(Error(what, place), mark);
        else
            throw marked(Error(what), mark);
    }

    template <class... Errors>
    struct kinds {
        /// The first that fits, or the last.
        static std::size_t of(const std::exception& failure) {
            std::size_t kind = 0;
            (void)((dynamic_cast<const Errors*>(&failure) != nullptr || (++kind, false)) || ...);
            return std::min(kind, sizeof...(Errors) - 1);
        }
        static void raise(std::size_t kind, const std::string& what, std::size_t place,
                          known_to_all mark) {
            ((kind-- == 0 ? raise_one<Errors>(what, place, mark) : void()), ...);
        }
    };
    using all =
        kinds<dimension_error, invalid_argument, overflow_error, out_of_memory, io_error,
              parse_error, pivot_error, negative_cycle_error, build_error, device_error, error>;

    std::size_t kind_ = 0;
    std::size_t place_ = 0;
};

} // namespace sparsecl::detail::mpi
