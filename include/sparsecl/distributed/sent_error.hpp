// An exception of one rank, in a form that the others can throw too.
#pragma once

#include "../core/error.hpp"

#include <algorithm>
#include <array>
#include <exception>

namespace sparsecl::detail::mpi {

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

    [[nodiscard]] std::exception_ptr with_message(const std::string& what) const {
        return all::make(kind_, what, place_);
    }

    /// Of the message.
    std::size_t length = 0;

private:
    template <class Error>
    static std::exception_ptr make_one(const std::string& what, std::size_t place) {
        if constexpr (std::constructible_from<Error, std::string, std::size_t>)
            return std::make_exception_ptr(Error(what, place));
        else
            return std::make_exception_ptr(Error(what));
    }

    template <class... Errors>
    struct kinds {
        /// The first that fits, or the last.
        static std::size_t of(const std::exception& failure) {
            std::size_t kind = 0;
            (void)((dynamic_cast<const Errors*>(&failure) != nullptr || (++kind, false)) || ...);
            return std::min(kind, sizeof...(Errors) - 1);
        }
        static std::exception_ptr make(std::size_t kind, const std::string& what,
                                       std::size_t place) {
            return std::array{&make_one<Errors>...}.at(kind)(what, place);
        }
    };
    using all =
        kinds<dimension_error, invalid_argument, overflow_error, out_of_memory, io_error,
              parse_error, pivot_error, negative_cycle_error, build_error, device_error, error>;

    std::size_t kind_ = 0;
    std::size_t place_ = 0;
};

} // namespace sparsecl::detail::mpi
