// A dense matrix on the device, row- or column-major, and views of its sub-matrices.
#pragma once

#include "../host/validation.hpp"
#include "dense_block.hpp"
#include "vector.hpp"

namespace sparsecl {

/// Evenly spaced rows and columns of a dense matrix, whose memory it keeps alive. Read-only if
/// Value is const.
template <class Value>
requires numeric_value<std::remove_const_t<Value>>
class dense_view {
public:
    using value_type = std::remove_const_t<Value>;

    // NOLINTNEXTLINE(google-explicit-constructor)
    operator dense_view<const value_type>() const requires(!std::is_const_v<Value>) {
        return detail::access::wrap<dense_view<const value_type>>(inside_);
    }

    [[nodiscard]] std::size_t rows() const { return inside_.rows; }
    [[nodiscard]] std::size_t cols() const { return inside_.cols; }
    [[nodiscard]] layout order() const { return inside_.order; }
    [[nodiscard]] const sparsecl::context& context() const { return inside_.storage.owner(); }

    /// The `rows` x `cols` elements whose first is (row, col), from every `row_step`-th row and
    /// every `col_step`-th column.
    [[nodiscard]] dense_view view(std::size_t row, std::size_t col, std::size_t rows,
                                  std::size_t cols, std::size_t row_step = 1,
                                  std::size_t col_step = 1) const {
        return dense_view(inside_.part(row, col, rows, cols, row_step, col_step));
    }
    [[nodiscard]] vector_view<Value> row(std::size_t i) const {
        return detail::access::wrap<vector_view<Value>>(inside_.row(i));
    }
    [[nodiscard]] vector_view<Value> column(std::size_t j) const {
        return detail::access::wrap<vector_view<Value>>(inside_.column(j));
    }

    /// In the same order. Waits.
    [[nodiscard]] host_dense<value_type> to_host() const {
        host_dense<value_type> a{rows(), cols(), std::vector<value_type>(inside_.elements()),
                                 order()};
        detail::download(inside_, a.values.data());
        return a;
    }

private:
    friend detail::access;
    explicit dense_view(detail::dense_block block) : inside_(std::move(block)) {}

    detail::dense_block inside_;
};

template <numeric_value Value>
class dense_matrix {
public:
    using value_type = Value;

    /// All zeros.
    dense_matrix(const sparsecl::context& ctx, std::size_t rows, std::size_t cols,
                 layout order = layout::row_major)
        : dense_matrix(detail::buffer::allocate(ctx, detail::tag_of<Value>,
                                                detail::saturating_product(rows, cols)),
                       rows, cols, order) {
        inside_.storage.set_to_zero();
    }
    /// `values` lie in the given order.
    dense_matrix(const sparsecl::context& ctx, std::size_t rows, std::size_t cols,
                 std::span<const Value> values, layout order = layout::row_major)
        : dense_matrix(
              detail::buffer::from_host(ctx, detail::tag_of<Value>, values.size(), values.data()),
              rows, cols, order) {}
    dense_matrix(const sparsecl::context& ctx, const host_dense<Value>& a)
        : dense_matrix(ctx, a.rows, a.cols, a.values, a.order) {}

    dense_matrix(dense_matrix&&) noexcept = default;
    dense_matrix& operator=(dense_matrix&&) noexcept = default;
    ~dense_matrix() = default;

    [[nodiscard]] dense_matrix clone() const {
        return dense_matrix(inside_.storage.clone(), rows(), cols(), order());
    }

    [[nodiscard]] std::size_t rows() const { return inside_.rows; }
    [[nodiscard]] std::size_t cols() const { return inside_.cols; }
    [[nodiscard]] layout order() const { return inside_.order; }
    [[nodiscard]] const sparsecl::context& context() const { return inside_.storage.owner(); }

    // NOLINTBEGIN(google-explicit-constructor)
    operator dense_view<Value>() { return view(); }
    operator dense_view<const Value>() const { return view(); }
    // NOLINTEND(google-explicit-constructor)

    [[nodiscard]] dense_view<Value> view() {
        return detail::access::wrap<dense_view<Value>>(inside_);
    }
    [[nodiscard]] dense_view<const Value> view() const {
        return detail::access::wrap<dense_view<const Value>>(inside_);
    }
    /// The `rows` x `cols` elements whose first is (row, col), from every `row_step`-th row and
    /// every `col_step`-th column.
    [[nodiscard]] dense_view<Value> view(std::size_t row, std::size_t col, std::size_t rows,
                                         std::size_t cols, std::size_t row_step = 1,
                                         std::size_t col_step = 1) {
        return view().view(row, col, rows, cols, row_step, col_step);
    }
    [[nodiscard]] dense_view<const Value> view(std::size_t row, std::size_t col, std::size_t rows,
                                               std::size_t cols, std::size_t row_step = 1,
                                               std::size_t col_step = 1) const {
        return view().view(row, col, rows, cols, row_step, col_step);
    }
    [[nodiscard]] vector_view<Value> row(std::size_t i) { return view().row(i); }
    [[nodiscard]] vector_view<const Value> row(std::size_t i) const { return view().row(i); }
    [[nodiscard]] vector_view<Value> column(std::size_t j) { return view().column(j); }
    [[nodiscard]] vector_view<const Value> column(std::size_t j) const { return view().column(j); }

    /// In the same order. Waits.
    [[nodiscard]] host_dense<Value> to_host() const { return view().to_host(); }

private:
    friend detail::access;
    explicit dense_matrix(detail::dense_block whole) : inside_(std::move(whole)) {}
    dense_matrix(const detail::buffer& storage, std::size_t rows, std::size_t cols, layout order)
        : inside_(detail::dense_block::whole(storage, rows, cols, order)) {
        detail::validate_dense(rows, cols, storage.size());
    }

    detail::dense_block inside_;
};

namespace detail {

template <class Object>
concept any_dense = std::convertible_to<Object, dense_view<const value_of<Object>>>;

template <any_dense Matrix>
dense_block block_of(const Matrix& a) {
    const dense_view<const value_of<Matrix>>& view = a;
    return access::inside(view);
}

} // namespace detail

/// The transpose, as a view of the same elements.
template <detail::any_dense Matrix>
auto transposed(Matrix&& a) {
    using value = detail::value_of<Matrix>;
    using view = std::conditional_t<std::convertible_to<Matrix, dense_view<value>>,
                                    dense_view<value>, dense_view<const value>>;
    return detail::access::wrap<view>(detail::block_of(a).transposed());
}

} // namespace sparsecl
