// A sparse matrix on the device in compressed sparse rows.
#pragma once

#include "../host/assembly.hpp"
#include "csr_spmv.hpp"

namespace sparsecl {
namespace detail {

struct csr_storage {
    csr_storage(csr_pattern positions, buffer entries, std::size_t longest)
        : pattern(std::move(positions)), values(std::move(entries)),
          plan(pattern, values.type(), longest) {}

    void multiply(const product& operands) const { plan.multiply(pattern, values, operands); }
    [[nodiscard]] std::size_t multiply(const product& operands, const product_dots& dots) const {
        return plan.multiply(pattern, values, operands, dots);
    }

    /// For a square matrix.
    [[nodiscard]] buffer diagonal() const {
        const context& ctx = pattern.owner();
        buffer result = buffer::scratch(ctx, values.type(), pattern.rows);
        launch(ctx, {{kernels::csr, kernels::csr_diagonal}, values.type(), pattern.index()},
               "csr_diagonal", groups_for(ctx, pattern.rows), pattern, pattern.columns, values,
               result);
        return result;
    }

    [[nodiscard]] const csr_pattern& shared_pattern() const { return pattern; }

    csr_pattern pattern;
    buffer values;
    csr_spmv_plan plan;
};

} // namespace detail

/// Columns are sorted within each row and never repeat. Stored zeros stay stored.
template <numeric_value Value, index_value Index = std::int32_t>
class csr_matrix {
public:
    using value_type = Value;
    using index_type = Index;

    /// Validates the arrays, sorts each row and sums duplicates. Waits.
    csr_matrix(const sparsecl::context& ctx, std::size_t rows, std::size_t cols,
               std::span<const Index> row_offsets, std::span<const Index> columns,
               std::span<const Value> values)
        : inside_(validated(ctx, rows, cols, row_offsets, columns, values)) {}
    csr_matrix(const sparsecl::context& ctx, const host_csr<Value, Index>& a)
        : csr_matrix(ctx, a.rows, a.cols, a.row_offsets, a.columns, a.values) {}

    csr_matrix(csr_matrix&&) noexcept = default;
    csr_matrix& operator=(csr_matrix&&) noexcept = default;
    ~csr_matrix() = default;

    /// Copies the values, and shares the pattern and its analysis.
    [[nodiscard]] csr_matrix clone() const {
        detail::csr_storage copied = inside_;
        copied.values = inside_.values.clone();
        return csr_matrix(std::move(copied));
    }

    [[nodiscard]] std::size_t rows() const { return inside_.pattern.rows; }
    [[nodiscard]] std::size_t cols() const { return inside_.pattern.cols; }
    [[nodiscard]] std::size_t nnz() const { return inside_.pattern.nnz(); }
    [[nodiscard]] const sparsecl::context& context() const { return inside_.pattern.owner(); }

    /// Waits.
    [[nodiscard]] host_csr<Value, Index> to_host() const {
        context().finish();
        return {rows(), cols(), inside_.pattern.row_offsets.template to_host<Index>(),
                inside_.pattern.columns.template to_host<Index>(),
                inside_.values.template to_host<Value>()};
    }

    /// New values for the same pattern: nnz() of them, in the stored order that to_host() shows.
    /// Waits.
    void set_values(std::span<const Value> values) {
        detail::upload(values.data(), values.size(), detail::strided::whole(inside_.values));
    }
    /// The same from the device, without waiting.
    void set_values(const vector_view<const Value>& values) {
        detail::copy_range(detail::range_of(values), detail::strided::whole(inside_.values));
    }

    /// Removes every entry and lets go of their memory. The shape stays.
    void clear() {
        inside_ = upload(context(), rows(), cols(), std::vector<Index>(rows() + 1), {}, {});
    }

private:
    friend detail::access;
    explicit csr_matrix(detail::csr_storage storage) : inside_(std::move(storage)) {}

    static detail::csr_storage upload(const sparsecl::context& ctx, std::size_t rows,
                                      std::size_t cols, std::span<const Index> row_offsets,
                                      std::span<const Index> columns,
                                      std::span<const Value> values) {
        using detail::buffer;
        using detail::tag_of;
        return {{rows, cols,
                 buffer::from_host(ctx, tag_of<Index>, row_offsets.size(), row_offsets.data()),
                 buffer::from_host(ctx, tag_of<Index>, columns.size(), columns.data())},
                buffer::from_host(ctx, tag_of<Value>, values.size(), values.data()),
                detail::longest_row_if_few(row_offsets)};
    }

    static detail::csr_storage validated(const sparsecl::context& ctx, std::size_t rows,
                                         std::size_t cols, std::span<const Index> row_offsets,
                                         std::span<const Index> columns,
                                         std::span<const Value> values) {
        if (detail::validate_csr(rows, cols, row_offsets, columns, values.size()))
            return upload(ctx, rows, cols, row_offsets, columns, values);
        host_csr<Value, Index> a{rows,
                                 cols,
                                 {row_offsets.begin(), row_offsets.end()},
                                 {columns.begin(), columns.end()},
                                 {values.begin(), values.end()}};
        detail::sort_and_merge_rows(a);
        return upload(ctx, rows, cols, a.row_offsets, a.columns, a.values);
    }

    detail::csr_storage inside_;
};

template <class Value, class Index>
inline constexpr bool detail::is_format<csr_matrix<Value, Index>> = true;

} // namespace sparsecl
