// A dense vector on the device, and views of parts of it.
#pragma once

#include "strided_operations.hpp"

namespace sparsecl {

/// Evenly spaced elements of a vector or a dense matrix, whose memory it keeps alive. Like a span,
/// it is cheap to copy, and read-only if Value is const.
template <class Value>
requires numeric_value<std::remove_const_t<Value>>
class vector_view {
public:
    using value_type = std::remove_const_t<Value>;

    // NOLINTNEXTLINE(google-explicit-constructor)
    operator vector_view<const value_type>() const requires(!std::is_const_v<Value>) {
        return detail::access::wrap<vector_view<const value_type>>(inside_);
    }

    [[nodiscard]] std::size_t size() const { return inside_.size; }
    [[nodiscard]] const sparsecl::context& context() const { return inside_.owner(); }

    /// `size` elements: offset, offset + stride, ...
    [[nodiscard]] vector_view view(std::size_t offset, std::size_t size,
                                   std::size_t stride = 1) const {
        return vector_view(detail::sub_range(inside_, offset, size, stride));
    }

    /// Waits.
    [[nodiscard]] std::vector<value_type> to_host() const {
        std::vector<value_type> values(size());
        detail::download(inside_, values.data());
        return values;
    }
    /// Overwrites the elements with as many from the host. Waits.
    void set_values(std::span<const value_type> values) const requires(!std::is_const_v<Value>) {
        detail::upload(values.data(), values.size(), inside_);
    }

private:
    friend detail::access;
    explicit vector_view(detail::strided range) : inside_(std::move(range)) {}

    detail::strided inside_;
};

template <numeric_value Value>
class vector {
public:
    using value_type = Value;

    /// All zeros.
    vector(const sparsecl::context& ctx, std::size_t size)
        : inside_(detail::buffer::allocate(ctx, detail::tag_of<Value>, size)) {
        inside_.set_to_zero();
    }
    vector(const sparsecl::context& ctx, std::span<const Value> values)
        : inside_(detail::buffer::from_host(ctx, detail::tag_of<Value>, values.size(),
                                            values.data())) {}
    vector(const sparsecl::context& ctx, std::initializer_list<Value> values)
        : vector(ctx, std::span<const Value>(values.begin(), values.size())) {}

    vector(vector&&) noexcept = default;
    vector& operator=(vector&&) noexcept = default;
    ~vector() = default;

    [[nodiscard]] vector clone() const { return vector(inside_.clone()); }

    [[nodiscard]] std::size_t size() const { return inside_.size(); }
    [[nodiscard]] const sparsecl::context& context() const { return inside_.owner(); }

    // NOLINTBEGIN(google-explicit-constructor)
    operator vector_view<Value>() { return view(); }
    operator vector_view<const Value>() const { return view(); }
    // NOLINTEND(google-explicit-constructor)

    [[nodiscard]] vector_view<Value> view() { return whole<Value>(); }
    [[nodiscard]] vector_view<const Value> view() const { return whole<const Value>(); }
    /// `size` elements: offset, offset + stride, ...
    [[nodiscard]] vector_view<Value> view(std::size_t offset, std::size_t size,
                                          std::size_t stride = 1) {
        return view().view(offset, size, stride);
    }
    [[nodiscard]] vector_view<const Value> view(std::size_t offset, std::size_t size,
                                                std::size_t stride = 1) const {
        return view().view(offset, size, stride);
    }

    /// Waits.
    [[nodiscard]] std::vector<Value> to_host() const { return view().to_host(); }
    /// Overwrites the elements with as many from the host. Waits.
    void set_values(std::span<const Value> values) { view().set_values(values); }

private:
    friend detail::access;
    explicit vector(detail::buffer storage) : inside_(std::move(storage)) {}

    template <class Element>
    [[nodiscard]] vector_view<Element> whole() const {
        return detail::access::wrap<vector_view<Element>>(detail::strided::whole(inside_));
    }

    detail::buffer inside_;
};

template <class Value>
vector(const context&, const std::vector<Value>&) -> vector<Value>;

namespace detail {

template <class Object>
using value_of = typename std::remove_cvref_t<Object>::value_type;

/// Parameters that take a vector or a view, with the value type of another argument.
template <class Like>
using input_like = vector_view<const value_of<Like>>;
template <class Like>
using output_like = vector_view<value_of<Like>>;

template <class Object>
concept any_vector = std::convertible_to<Object, input_like<Object>>;
template <class Object>
concept writable_vector = std::convertible_to<Object, output_like<Object>>;
template <class Object>
concept floating_vector = any_vector<Object> && floating_value<value_of<Object>>;

template <any_vector Vector>
strided range_of(const Vector& x) {
    const input_like<Vector>& view = x;
    return access::inside(view);
}

} // namespace detail
} // namespace sparsecl
