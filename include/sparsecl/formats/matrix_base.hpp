// The members that every sparse format has.
#pragma once

#include "../host/format_arrays.hpp"
#include "dense_conversion.hpp"
#include "host_pattern.hpp"

namespace sparsecl::detail {

inline operator_ptr operator_from(operator_ptr storage) {
    return storage;
}

/// What a matrix and a view of one share. `Inside` leads to a storage with * and tells with a
/// conversion to bool whether it still does.
template <class Value, class Index, class Inside>
class readable_matrix : public format_tag {
public:
    using value_type = Value;
    using index_type = Index;

    [[nodiscard]] std::size_t rows() const { return storage_of(*this).pattern.rows; }
    [[nodiscard]] std::size_t cols() const { return storage_of(*this).pattern.cols; }
    /// The stored entries, without any padding.
    [[nodiscard]] std::size_t nnz() const { return storage_of(*this).pattern.nnz(); }
    [[nodiscard]] const sparsecl::context& context() const {
        return storage_of(*this).pattern.owner();
    }

    /// Waits.
    [[nodiscard]] host_csr<Value, Index> to_host() const {
        return storage_of(*this).arrays().template to_host<Value, Index>();
    }

    [[nodiscard]] dense_matrix<Value> to_dense(layout order = layout::row_major) const {
        dense_matrix<Value> dense(context(), rows(), cols(), order);
        write_dense(storage_of(*this).reader(), block_of(dense));
        return dense;
    }

    /// Overwrites a matrix or a view of the same shape, with zeros where there is no entry.
    void to_dense(const dense_view<Value>& dense) const {
        overwrite_dense(storage_of(*this).reader(), block_of(dense));
    }

    friend operator_ptr as_operator(const readable_matrix& a) {
        if (!a.inside_) fail_moved_from();
        return operator_from(a.inside_);
    }

protected:
    friend access;
    explicit readable_matrix(Inside inside) : inside_(std::move(inside)) {}

    Inside inside_;
};

inline csr_pattern empty_like(const pattern_handle& pattern) {
    csr_pattern empty{pattern.rows, pattern.cols,
                      buffer::allocate(pattern.owner(), pattern.index(), pattern.rows + 1),
                      buffer::allocate(pattern.owner(), pattern.index(), 0)};
    empty.row_offsets.set_to_zero();
    return empty;
}

/// For a format's constructor to convert. Waits.
template <class Value, class Index>
csr_arrays uploaded(const context& ctx, const format_arrays<Value, Index>& given) {
    const host_csr<Value, Index> a = given.assembled();
    return host_pattern(a).uploaded(ctx, tag_of<Value>, a.values.data());
}

template <class Matrix, class Storage, class Value, class Index>
class matrix_base : public readable_matrix<Value, Index, std::shared_ptr<Storage>> {
public:
    matrix_base(matrix_base&&) noexcept = default;
    matrix_base& operator=(matrix_base&&) noexcept = default;
    ~matrix_base() = default;

    /// The device memory of the format's arrays.
    [[nodiscard]] std::size_t bytes() const { return storage_of(*this).held_bytes(); }

    /// Copies the values, and shares the pattern and its analysis.
    [[nodiscard]] Matrix clone() const {
        return access::wrap<Matrix>(std::static_pointer_cast<Storage>(storage_of(*this).clone()));
    }

    /// Takes the values of a matrix, in any format, with the pattern that this one was made from.
    template <format_of<Value, Index> A>
    void refresh(const A& a) {
        const csr_arrays from = storage_of(a).arrays();
        require_same_pattern(storage_of(*this), from.pattern);
        storage_of(*this).assign(from);
    }

    /// Removes every entry and lets go of their memory. The shape stays.
    void clear() {
        const Storage& old = storage_of(*this);
        this->inside_ =
            std::static_pointer_cast<Storage>(old.without_entries(empty_like(old.pattern)));
    }

protected:
    explicit matrix_base(std::shared_ptr<Storage> storage)
        : readable_matrix<Value, Index, std::shared_ptr<Storage>>(std::move(storage)) {}
};

} // namespace sparsecl::detail
