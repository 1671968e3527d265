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

    [[nodiscard]] const csr_pattern& pattern() const {
        return is_turned ? kept_transposed_pattern(*stored).pattern : stored->kept_pattern();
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

/// Such zeros are no edges of a graph.
template <sparse_format A>
bool has_added_zeros(const A& a) {
    return oriented_of(a).stored->pattern.record().origin != nullptr;
}

} // namespace sparsecl::detail
