// The positions of a CSR matrix's entries on the device. Immutable, so matrices and whatever was
// derived from them share one.
#pragma once

#include "../host/host_matrix.hpp"
#include "../opencl/buffer.hpp"
#include "../opencl/program_key.hpp"

#include <optional>

namespace sparsecl::detail {

struct csr_pattern;
struct exchange_plans;
class given_order;
class index_map;
class pattern_product;
class row_order;
struct row_pieces;
struct transposed_pattern;

struct pattern_cache;

/// Stands for a pattern in any format: all who have that pattern share one record. It holds nothing
/// with an index for each entry.
struct pattern_record {
    /// The pattern in CSR, for as long as anything else keeps it.
    weak_buffer row_offsets;
    weak_buffer columns;
    std::weak_ptr<pattern_cache> cache;

    /// The pattern to which a format added zeros to make this one, its number of entries, and a bit
    /// for each entry of this one that it has too.
    std::shared_ptr<pattern_record> origin;
    std::size_t origin_entries = 0;
    buffer origin_marks;
    /// The pattern that was turned round to make this one.
    std::weak_ptr<pattern_record> transpose_of;
    /// Null unless this is one process's part of a matrix. See operations/index_space.hpp.
    std::shared_ptr<const index_map> row_map;
    std::shared_ptr<const index_map> column_map;
    /// Whether the entries were given in another order than the stored one.
    bool was_rearranged = false;
    /// A flag for each column that apply_dirichlet has ever moved to a right side. Empty for none.
    buffer moved_columns;
    /// These are worked out on first use.
    std::shared_ptr<const row_pieces> pieces;
    std::shared_ptr<const row_pieces> sub_group_pieces;
    std::shared_ptr<const row_order> order;
    std::optional<bool> is_symmetric;
    /// The length of the longest row, or 0 while it is not known.
    std::size_t longest = 0;

    /// Takes the maps of another pattern.
    void spread_like(const pattern_record& other) {
        row_map = other.row_map;
        column_map = other.column_map;
    }

    /// That of the pattern as it was before any format added zeros.
    [[nodiscard]] pattern_record& first() { return origin ? origin->first() : *this; }
    /// Whether this is `other`, with or without added zeros.
    [[nodiscard]] bool comes_from(const pattern_record& other) const {
        return this == &other || (origin && origin->comes_from(other));
    }
};

/// What only those share who hold the pattern in CSR, since it is as large as that.
struct pattern_cache {
    /// The one that lives for this record, or else a new one.
    static std::shared_ptr<pattern_cache> of(const std::shared_ptr<pattern_record>& record);

    std::shared_ptr<pattern_record> record;
    /// Null if the entries were given in their stored order.
    std::shared_ptr<given_order> given;
    /// These are worked out on first use.
    std::shared_ptr<const transposed_pattern> transposed;
    std::shared_ptr<exchange_plans> exchanges;
    /// For vectors of 4, 8 and 16 bytes an element, which a semiring ignores or reads.
    std::array<std::array<std::shared_ptr<const pattern_product>, 2>, 3> products;
    std::size_t bytes_of_products = 0;
};

struct csr_pattern {
    std::size_t rows = 0;
    std::size_t cols = 0;
    buffer row_offsets;
    buffer columns;
    std::shared_ptr<pattern_cache> cache = pattern_cache::of(new_shared<pattern_record>());

    [[nodiscard]] std::size_t nnz() const { return columns.size(); }
    [[nodiscard]] const context& owner() const { return row_offsets.owner(); }
    [[nodiscard]] type_tag index() const { return row_offsets.type(); }

    [[nodiscard]] pattern_record& record() const { return *cache->record; }

    [[nodiscard]] bool is_same_as(const csr_pattern& other) const {
        return &record() == &other.record();
    }

    /// Lets all who share the record find these arrays while they live.
    void lend() const;

    void keep_given_order(std::shared_ptr<given_order> order) const;

    /// Fills CSR_PATTERN of kernels/formats/csr.cl.
    void pass_to(kernel_call& call) const;
};

struct transposed_pattern {
    csr_pattern pattern;
    /// Which entry of the original each entry is.
    buffer order;
};

/// The size of a pattern and which one it is, without any of its arrays.
class pattern_handle {
public:
    /// For a new pattern.
    pattern_handle(const context& ctx, type_tag index, std::size_t row_count, std::size_t col_count,
                   std::size_t entries);
    explicit pattern_handle(const csr_pattern& whole);

    [[nodiscard]] std::size_t nnz() const { return entries_; }
    [[nodiscard]] const context& owner() const { return owner_; }
    [[nodiscard]] type_tag index() const { return index_; }
    [[nodiscard]] pattern_record& record() const { return *record_; }

    [[nodiscard]] bool is_same_as(const pattern_handle& other) const {
        return record_ == other.record_;
    }

    /// Lends the pattern in CSR that has these arrays.
    [[nodiscard]] csr_pattern in_arrays(const buffer& row_offsets, const buffer& columns) const;

    std::size_t rows;
    std::size_t cols;

private:
    std::size_t entries_;
    context owner_;
    type_tag index_;
    std::shared_ptr<pattern_record> record_;
};

/// A pattern without its columns. Its entries are numbered as in CSR, wherever they are stored.
struct pattern_outline : pattern_handle {
    pattern_outline(pattern_handle handle, buffer offsets)
        : pattern_handle(std::move(handle)), row_offsets(std::move(offsets)) {}
    pattern_outline(const csr_pattern& whole) // NOLINT(google-explicit-constructor)
        : pattern_handle(whole), row_offsets(whole.row_offsets) {}

    /// Fills CSR_PATTERN of kernels/formats/csr.cl.
    void pass_to(kernel_call& call) const;

    buffer row_offsets;
};

/// A program that works on indices alone.
program_key pattern_program(const csr_pattern& pattern, kernel_ref file);

/// The groups of a kernel that uses FOR_EACH_ENTRY.
std::size_t groups_for_entries(const context& ctx, std::size_t entries);

/// Waits only if they were built separately.
bool are_equal(const csr_pattern& a, const csr_pattern& b);

void require_equal_pattern(const csr_pattern& own, const csr_pattern& given);

/// Waits.
std::size_t longest_row(const pattern_outline& pattern);

/// Waits only if it is not known yet.
std::size_t cached_longest_row(const pattern_outline& pattern);

} // namespace sparsecl::detail

#ifndef SPARSECL_COMPILED
#include "csr_pattern.ipp"
#endif
