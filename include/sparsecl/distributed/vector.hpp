// A vector whose elements are spread over the ranks.
#pragma once

#include "../dense/vector_operations.hpp"
#include "partition.hpp"

namespace sparsecl::distributed {

template <floating_value Value>
class vector {
public:
    using value_type = Value;

    /// All zeros.
    explicit vector(const partition& parts)
        : parts_(parts), local_(parts.comm().together([&] {
              return sparsecl::vector<Value>(parts.comm().context(), parts.count());
          })) {}
    /// From this rank's elements.
    vector(const partition& parts, std::span<const Value> own) : vector(parts) {
        parts.comm().together([&] { local_.set_values(own); });
    }
    /// Takes this rank's elements over, which may be in a wrapped buffer.
    vector(const partition& parts, sparsecl::vector<Value>&& own)
        : parts_(parts), local_(std::move(checked(parts, own))) {}

    [[nodiscard]] vector clone() const { return {parts_, local_.clone()}; }

    [[nodiscard]] const partition& parts() const { return parts_; }
    [[nodiscard]] std::size_t size() const { return parts_.total(); }

    /// This rank's elements, for every operation that needs no others.
    [[nodiscard]] vector_view<Value> local() { return local_.view(); }
    [[nodiscard]] vector_view<const Value> local() const { return local_.view(); }

    /// All elements, on every rank. Waits.
    [[nodiscard]] std::vector<Value> gather() const {
        return detail::mpi::group_of(parts_).joined(local_.to_host());
    }

private:
    static sparsecl::vector<Value>& checked(const partition& parts, sparsecl::vector<Value>& own) {
        parts.comm().together([&] {
            detail::require_same_context(parts.comm().context(), own.context());
            if (own.size() != parts.count())
                detail::fail<dimension_error>(
                    {"expected ", parts.count(), " values, not ", own.size()});
        });
        return own;
    }

    partition parts_;
    sparsecl::vector<Value> local_;
};

template <class Value>
vector(const partition&, const std::vector<Value>&) -> vector<Value>;

/// The sum of conj(x[i]) y[i]. Waits.
template <class Value>
[[nodiscard]] Value dot(const vector<Value>& x, const vector<Value>& y) {
    detail::mpi::require_partition(y.parts(), x.parts(), "y");
    Value sum = sparsecl::dot(x.local(), y.local());
    detail::mpi::group_of(x.parts()).add_up(detail::tag_of<Value>, &sum, 1);
    return sum;
}

/// Waits.
template <class Value>
[[nodiscard]] detail::real_of<Value> norm2(const vector<Value>& x) {
    return static_cast<detail::real_of<Value>>(
        detail::euclidean_norm(detail::range_of(x.local()), &detail::mpi::group_of(x.parts())));
}

} // namespace sparsecl::distributed
