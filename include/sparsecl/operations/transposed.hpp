// A sparse matrix's transpose and adjoint, as views and as matrices of their own.
#pragma once

#include "../formats/csr_matrix.hpp"
#include "transposed_pattern.hpp"

namespace sparsecl {
namespace detail {

csr_arrays transpose(const csr_arrays& a, const transposed_pattern& turned,
                     bool conjugated = false);

/// A^H. The first use of a pattern's transpose waits.
csr_arrays adjoint_arrays(const csr_arrays& a);

/// The transpose of a matrix's pattern, which the matrix keeps from then on.
const transposed_pattern& kept_transposed_pattern(const sparse_storage& source);

/// A CSR copy of a matrix's transpose, whose values are gathered again after a change. So the
/// product runs at CSR's speed, and needs no atomics.
const sparse_storage& cached_transpose(const sparse_storage& source, bool conjugated = false);

struct transpose_link {
    std::shared_ptr<const sparse_storage> source;
    bool conjugated = false;

    explicit operator bool() const { return source != nullptr; }

    const sparse_storage& operator*() const { return cached_transpose(*source, conjugated); }
};

operator_ptr operator_from(const transpose_link& link);

} // namespace detail

/// Serves wherever a sparse matrix is read. It keeps the matrix's memory alive, and shows its
/// current values.
template <numeric_value Value, index_value Index = std::int32_t>
class transposed_view : public detail::readable_matrix<Value, Index, detail::transpose_link> {
public:
    // These do not make the transpose.
    [[nodiscard]] std::size_t rows() const { return source().cols; }
    [[nodiscard]] std::size_t cols() const { return source().rows; }
    [[nodiscard]] std::size_t nnz() const { return source().nnz(); }
    [[nodiscard]] const sparsecl::context& context() const { return source().owner(); }

private:
    friend detail::access;
    explicit transposed_view(detail::transpose_link link)
        : transposed_view::readable_matrix(std::move(link)) {}

    [[nodiscard]] const detail::pattern_handle& source() const {
        if (!this->inside_) detail::fail_moved_from();
        return this->inside_.source->pattern;
    }
};

/// The first use of a pattern's transpose sorts it, and waits.
template <detail::writable_format A>
auto transposed(const A& a) {
    return detail::access::wrap<transposed_view<detail::value_of<A>, detail::index_of<A>>>(
        detail::transpose_link{detail::access::inside(a), false});
}

/// The conjugate transpose.
template <detail::writable_format A>
auto adjoint(const A& a) {
    return detail::access::wrap<transposed_view<detail::value_of<A>, detail::index_of<A>>>(
        detail::transpose_link{detail::access::inside(a), detail::is_complex<detail::value_of<A>>});
}

/// A CSR matrix of its own. The transposes of one pattern share theirs, and only the first waits.
template <detail::sparse_format A>
[[nodiscard]] detail::csr_like<A> transpose(const A& a) {
    const detail::csr_arrays from = detail::storage_of(a).arrays();
    return detail::result_like<A>(detail::transpose(from, transposed_pattern_of(from.pattern)));
}

/// The same for the adjoint.
template <detail::sparse_format A>
[[nodiscard]] detail::csr_like<A> conjugate_transpose(const A& a) {
    return detail::result_like<A>(detail::adjoint_arrays(detail::storage_of(a).arrays()));
}

} // namespace sparsecl

#ifndef SPARSECL_COMPILED
#include "transposed.ipp"
#endif
