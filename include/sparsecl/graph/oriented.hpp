// A matrix or its transpose, of which only what is needed is ever made.
#pragma once

#include "../operations/transposed.hpp"

namespace sparsecl::detail {

struct oriented {
    const sparse_storage* stored;
    bool is_turned = false;

    [[nodiscard]] oriented turned() const { return {stored, !is_turned}; }

    [[nodiscard]] const context& owner() const { return stored->pattern.owner(); }
    [[nodiscard]] std::size_t rows() const { return (is_turned ? own().cols : own().rows); }
    [[nodiscard]] std::size_t cols() const { return turned().rows(); }
    [[nodiscard]] std::size_t nnz() const { return own().nnz(); }

    /// The pattern in CSR. Its cache has the plans of earlier products, so the matrix keeps it
    /// unless something else does.
    [[nodiscard]] csr_pattern pattern() const {
        if (is_turned) return kept_transposed_pattern(*stored).pattern;
        return own().record().cache.expired() ? stored->kept_pattern() : stored->csr();
    }
    [[nodiscard]] const sparse_storage& storage() const {
        return is_turned ? cached_transpose(*stored) : *stored;
    }
    [[nodiscard]] row_reader reader(bool with_values) const {
        if (with_values) return storage().reader();
        row_reader rows = is_turned ? row_reader::of_pattern(pattern()) : stored->pattern_reader();
        rows.values = {};
        return rows;
    }

private:
    [[nodiscard]] const pattern_handle& own() const { return stored->pattern; }
};

template <sparse_format A>
oriented oriented_of(const A& a) {
    if constexpr (!writable_format<A>)
        if (const transpose_link& link = access::inside(a); link && !link.conjugated)
            return {link.source.get(), true};
    return {&storage_of(a)};
}

/// While this lives, the steps of an algorithm share one CSR pattern, which A need not keep.
template <sparse_format A>
csr_pattern lend_pattern(const A& a) {
    return oriented_of(a).stored->csr();
}

/// Whether a format has filled the pattern up with zeros, which are no edges of a graph.
template <sparse_format A>
bool has_added_zeros(const A& a) {
    return oriented_of(a).stored->pattern.record().origin != nullptr;
}

} // namespace sparsecl::detail
