// A vector on the device, most of whose elements have one value.
#pragma once

#include "../dense/vector.hpp"
#include "../host/validation.hpp"
#include "sparse_data.hpp"

namespace sparsecl {

template <numeric_value Value, index_value Index = std::int32_t>
struct host_sparse_vector {
    std::size_t size = 0;
    /// Sorted.
    std::vector<Index> indices;
    std::vector<Value> values;
    Value fill{};

    bool operator==(const host_sparse_vector&) const = default;
};

namespace detail {

/// The places of a user's indices in sorted order.
template <class Index>
std::vector<std::size_t> checked_order(std::span<const Index> indices, std::size_t size) {
    std::vector<std::size_t> order(indices.size());
    for (std::size_t k = 0; k < order.size(); ++k) {
        if (indices[k] < 0 || static_cast<std::size_t>(indices[k]) >= size)
            fail<invalid_argument>({"element ", k, " of the indices is ", indices[k],
                                    ", outside a vector of ", size, " elements"});
        order[k] = k;
    }
    std::sort(order.begin(), order.end(),
              [&](std::size_t a, std::size_t b) { return indices[a] < indices[b]; });
    for (std::size_t k = 1; k < order.size(); ++k)
        if (indices[order[k]] == indices[order[k - 1]])
            fail<invalid_argument>({"index ", indices[order[k]],
                                    " is given twice; scatter() can combine such values"});
    return order;
}

template <class T>
buffer uploaded_in_order(const context& ctx, std::span<const T> given,
                         const std::vector<std::size_t>& order) {
    std::vector<T> sorted(order.size());
    for (std::size_t k = 0; k < order.size(); ++k) sorted[k] = given[order[k]];
    buffer result = buffer::varying(ctx, tag_of<T>, sorted.size());
    result.write(0, result.bytes(), sorted.data());
    return result;
}

} // namespace detail

/// Its *entries* are the elements that differ from its fill value. It keeps them as a sorted list,
/// in a dense form or both, which no result depends on but for rounding.
template <numeric_value Value, index_value Index = std::int32_t>
class sparse_vector {
public:
    using value_type = Value;
    using index_type = Index;

    /// Without entries.
    sparse_vector(const sparsecl::context& ctx, std::size_t size, Value fill = {})
        : sparse_vector(ctx, size, std::span<const Index>(), std::span<const Value>(), fill) {}
    /// The indices may come in any order, but each only once. Waits.
    sparse_vector(const sparsecl::context& ctx, std::size_t size, std::span<const Index> indices,
                  std::span<const Value> values, Value fill = {})
        : sparse_vector(upload(ctx, size, indices, values, fill)) {}
    sparse_vector(const sparsecl::context& ctx, std::size_t size,
                  std::initializer_list<Index> indices, std::initializer_list<Value> values,
                  Value fill = {})
        : sparse_vector(ctx, size, std::span(indices), std::span(values), fill) {}
    sparse_vector(const sparsecl::context& ctx, const host_sparse_vector<Value, Index>& x)
        : sparse_vector(ctx, x.size, x.indices, x.values, x.fill) {}
    /// Copies a dense vector.
    explicit sparse_vector(const vector_view<const Value>& x, Value fill = {})
        : sparse_vector(copy_of(detail::range_of(x), fill)) {}

    sparse_vector(sparse_vector&&) noexcept = default;
    sparse_vector& operator=(sparse_vector&&) noexcept = default;
    ~sparse_vector() = default;

    [[nodiscard]] sparse_vector clone() const { return sparse_vector(data().clone()); }

    [[nodiscard]] std::size_t size() const { return data().size; }
    [[nodiscard]] Value fill_value() const { return data().fill.template get<Value>(); }
    [[nodiscard]] const sparsecl::context& context() const { return data().ctx; }
    /// The number of entries. Waits, unless it is known.
    [[nodiscard]] std::size_t nnz() const { return data().count(); }

    [[nodiscard]] vector<Value> to_dense() const {
        return detail::access::wrap<vector<Value>>(data().dense().recycled_clone());
    }
    /// Waits.
    [[nodiscard]] host_sparse_vector<Value, Index> to_host() const {
        const detail::entry_list& entries = data().tidy_list();
        return {size(), entries.indices.to_host<Index>(), entries.values.to_host<Value>(),
                fill_value()};
    }

private:
    friend detail::access;
    explicit sparse_vector(detail::sparse_data own)
        : inside_(new_shared<detail::sparse_data>(std::move(own))) {}

    [[nodiscard]] detail::sparse_data& data() const {
        if (!inside_) detail::fail_moved_from();
        return *inside_;
    }

    static detail::sparse_data upload(const sparsecl::context& ctx, std::size_t size,
                                      std::span<const Index> indices, std::span<const Value> values,
                                      Value fill) {
        using namespace detail;
        require_index_holds<Index>(size, "elements");
        if (indices.size() != values.size())
            fail<dimension_error>(
                {"there are ", indices.size(), " indices but ", values.size(), " values"});
        const std::vector<std::size_t> order = checked_order(indices, size);
        const entry_list entries{uploaded_in_order(ctx, indices, order),
                                 uploaded_in_order(ctx, values, order)};
        const auto may_be_fill = [&](Value value) {
            return value == fill || std::isnan(std::norm(value));
        };
        if (std::any_of(values.begin(), values.end(), may_be_fill)) return {size, fill, entries};
        return sparse_data::tidy(size, fill, entries);
    }

    static detail::sparse_data copy_of(const detail::strided& x, Value fill) {
        detail::require_index_holds<Index>(x.size, "elements");
        return {detail::tag_of<Index>, fill, detail::scratch_copy(x).storage};
    }

    std::shared_ptr<detail::sparse_data> inside_;
};

template <detail::any_vector X>
sparse_vector(const X&, detail::value_of<X> = {}) -> sparse_vector<detail::value_of<X>>;

} // namespace sparsecl
