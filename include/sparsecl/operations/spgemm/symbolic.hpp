// The symbolic phase of C = A B: first the length of each row, then its columns.
#pragma once

#include "compressed_rows.hpp"
#include "shapes.hpp"

namespace sparsecl::detail::spgemm {

class symbolic_phase {
public:
    /// Leaves `result` with its row offsets and room for its columns. It reads the operands in
    /// their own formats, and they must outlive it. Waits.
    symbolic_phase(const row_reader& a, const row_reader& b, type_tag value);

    [[nodiscard]] row_list unmerged() const { return {lists_[0], counters_.listed[0]}; }

    [[nodiscard]] bool has_merged_rows() const;

    /// Writes the codes of the merged rows' entries, into the result's columns or apart.
    void write_codes(const buffer& codes) const;

    /// Writes the columns of the rows that are not merged.
    void write_unmerged_columns() const;

    /// The 32-column words of a bitmap.
    static std::size_t most_window_words(const device_tuning& tuning);

    csr_pattern result;

private:
    /// What the kernels count. `listed` has the lengths of `lists_`.
    struct counters_t {
        cl_uint longest = 0;
        cl_uint unused = 0;
        cl_ulong entries = 0;
        std::array<cl_uint, 4> listed{};
    };
    static_assert(offsetof(counters_t, entries) == sizeof(cl_ulong), "where survey_rows writes it");
    static constexpr cl_uint first_list = offsetof(counters_t, listed) / 4;
    /// Of local memory, for a walk, a stage and the sub-group itself.
    static constexpr std::size_t bytes_per_lane = 100;

    /// Counting a hopeless product could take hours, so a quick lower bound comes first.
    void refuse_early(type_tag value) const;

    /// Launches the methods in turn. Each lists the rows that it cannot take for the next one, on
    /// the device, so the host does not wait between them. It may wait first, to compress B.
    ///
    /// Building a program takes far longer than a product. So beyond the first `needed` methods,
    /// one is only launched if its program is built already. Returns false if it stopped short of
    /// one.
    bool count(const buffer& counters, std::size_t needed);

    /// A sub-group keeps a row that takes up to four times the usual row's steps. A longer one is
    /// quicker with a whole work-group.
    [[nodiscard]] cl_uint most_steps() const;

    /// The rows that a sub-group takes one after the other for a hash table.
    [[nodiscard]] cl_uint rows_a_run(std::size_t table) const;

    [[nodiscard]] program_key merge_program(bool in_columns) const;

    /// A slot takes 8 bytes, and 2 more to sort it. The group size is 0 if the device has no room
    /// for the table.
    [[nodiscard]] program_key hash_program(std::size_t table) const;

    [[nodiscard]] program_key bitmap_program() const;

    [[nodiscard]] std::size_t window_words() const;

    /// A, and B as the hash tables take it.
    [[nodiscard]] operand_indices hashed() const { return {factors_.a, compressed_->rows()}; }

    operand_indices factors_;
    const pattern_outline& a_;
    const pattern_outline& b_;
    const context& ctx_;
    const device_tuning& tuning_;
    counters_t counters_;
    bool merges_ = true;
    std::size_t launched_ = 0;
    std::size_t tables_ = 0;
    std::optional<compressed_rows> compressed_;
    /// The rows that came to each hash table, and then those that came to the bitmap.
    std::array<buffer, 3> lists_;
    /// The same without those that moved on.
    std::array<buffer, 2> kept_;
};

} // namespace sparsecl::detail::spgemm

#ifndef SPARSECL_COMPILED
#include "symbolic.ipp"
#endif
