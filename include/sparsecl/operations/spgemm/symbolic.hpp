// Finds the pattern of C = A B: first the length of each row, then its columns.
#pragma once

#include "../result.hpp"
#include "packed_rows.hpp"

namespace sparsecl::detail::spgemm {

class symbolic_phase {
public:
    /// Leaves `result` with its row offsets and room for its columns. Waits.
    symbolic_phase(const csr_pattern& a, const csr_pattern& b, type_tag value)
        : a_(a), b_(b), ctx_(a.owner()), profile_(profile_of(ctx_)) {
        require_factors(a, b);
        result = {a.rows, b.cols, buffer::recycled(ctx_, a.index(), a.rows + 1), {}};
        refuse_early(value);
        const buffer tally = buffer::scratch(ctx_, tag_of<std::int32_t>, sizeof(tally_t) / 4);
        for (std::size_t needed = 1;; needed = launched_ + 1) {
            tally.set_to_zero();
            const bool is_certain = count(tally, needed);
            map(ctx_, survey_kernels(a), "survey_rows", a.rows, result.row_offsets,
                scan(result.row_offsets), tally);
            tally.read(0, sizeof(tally_t), &tally_);
            if (is_certain || tally_.listed[tables_] == 0) break;
        }
        require_room_for(tally_.entries, "entries of the product", ctx_, a.index(), value);
        result.columns = buffer::recycled(ctx_, a.index(), tally_.entries);
        if (!merges_) tally_.listed[0] = static_cast<cl_uint>(a.rows);
        result.cache->longest = tally_.longest;
    }

    [[nodiscard]] row_list unmerged() const { return {lists_[0], tally_.listed[0]}; }

    [[nodiscard]] bool has_merged_rows() const {
        return tally_.listed[0] < a_.rows && result.nnz() != 0;
    }

    /// Writes the codes of the merged rows' entries, into the result's columns or apart.
    void write_codes(const buffer& codes) const {
        const recipe program = merging(codes.type() == result.index());
        launch(ctx_, program, "code_by_merging", groups_for_rows(program, a_), a_.rows, bare{a_},
               bare{b_}, result.row_offsets, codes);
    }

    /// Writes the columns of the rows that are not merged.
    void list_unmerged() const {
        for (std::size_t k = 0; k < tables_; ++k) {
            if (tally_.listed[k] == tally_.listed[k + 1]) continue;
            const recipe program = hashing(k);
            launch(ctx_, program, "list_by_hashing",
                   groups_for_tasks(profile_, program.group_size, tally_.listed[k]), bare{a_},
                   bare{packed_->rows()}, tally_.listed[k], kept_[k], bare{result});
        }
        launch(ctx_, marking(), "list_by_bitmap", tally_.listed[tables_], bare{a_}, bare{b_},
               lists_[tables_], b_.cols, local_bytes{4 * window_words()},
               static_cast<cl_uint>(window_words()), bare{result});
    }

    /// The 32-column words of a bitmap.
    static std::size_t most_window_words(const device_profile& profile) {
        const std::size_t free = std::min<std::size_t>(profile.local_memory, 65'536) -
                                 bytes_per_lane * profile.group_size - 256;
        return free / 4 / profile.group_size * profile.group_size;
    }

    csr_pattern result;

private:
    /// What the kernels count, as 32-bit words.
    struct tally_t {
        cl_uint longest = 0;
        cl_uint unused = 0;
        cl_ulong entries = 0;
        std::array<cl_uint, 4> listed{};
    };
    static constexpr cl_uint first_list = offsetof(tally_t, listed) / 4;
    /// Of local memory, for a walk, a stage and the team itself.
    static constexpr std::size_t bytes_per_lane = 100;

    /// Counting a hopeless product could take hours, so a quick lower bound comes first.
    void refuse_early(type_tag value) const {
        const std::size_t most = most_entries(ctx_, a_.index(), value);
        if (saturating_product(a_.rows, known_longest_row(b_)) <= most) return;
        result.row_offsets.set_to_zero();
        launch(ctx_, survey_kernels(a_), "bound_rows", groups_for_entries(ctx_, a_.nnz()), a_,
               a_.columns, b_.row_offsets, most / a_.rows / 16, result.row_offsets);
        require_room_for(scan_to_total(result.row_offsets), "or more entries of the product", ctx_,
                         a_.index(), value);
    }

    /// Each method lists the rows that it cannot take for the next one, all without waiting.
    /// Beyond the first `needed`, no method's program is built on the chance that a row comes to
    /// it. Returns false if it stopped at such a method.
    bool count(const buffer& tally, std::size_t needed) {
        if (a_.nnz() == 0 || b_.nnz() == 0) {
            result.row_offsets.set_to_zero();
            return true;
        }
        launched_ = tables_ = 0;
        const auto takes_turn = [&](const recipe& method) {
            if (launched_ >= needed && !state_of(ctx_).programs.has(method)) return false;
            ++launched_;
            return true;
        };
        const bool all_merge =
            known_longest_row(a_) <= merge_ways && known_longest_row(b_) <= longest_way;
        const auto new_list = [&] {
            return buffer::scratch(ctx_, a_.index(), all_merge ? 0 : a_.rows);
        };
        const auto all_rows = static_cast<cl_uint>(a_.rows);

        // A few short rows are not worth the launches.
        merges_ = a_.nnz() <= merge_ways * a_.rows && b_.nnz() <= longest_way * b_.rows;
        if (merges_) {
            ++launched_;
            lists_[0] = new_list();
            const recipe program = merging(true);
            launch(ctx_, program, "count_by_merging", groups_for_rows(program, a_), a_.rows,
                   bare{a_}, bare{b_}, tally, lists_[0], first_list, result.row_offsets);
            if (all_merge) return true;
        }

        constexpr std::size_t widest_hashed = std::size_t{1} << 36U; // keys have 32 bits
        const std::size_t wanted = b_.cols > widest_hashed ? 0 : b_.cols > narrow_matrix ? 2 : 1;
        if (wanted != 0 && !packed_) packed_.emplace(a_, b_);
        for (; tables_ < wanted && hashing(tables_).group_size != 0; ++tables_) {
            const recipe program = hashing(tables_);
            if (!takes_turn(program)) return false;
            const auto number = static_cast<cl_uint>(first_list + tables_);
            kept_[tables_] = new_list();
            lists_[tables_ + 1] = new_list();
            launch(ctx_, program, "count_by_hashing",
                   groups_for_tasks(profile_, program.group_size,
                                    tables_ == 0 ? a_.rows
                                                 : std::min(a_.rows, 4 * profile_.max_groups)),
                   all_rows, bare{a_}, bare{packed_->rows()}, tally, lists_[tables_], number,
                   lists_[tables_ + 1], number + 1, kept_[tables_], most_steps(),
                   result.row_offsets);
        }
        if (!takes_turn(marking())) return false;
        launch(ctx_, marking(), "count_by_bitmap", std::min(a_.rows, 2 * profile_.max_groups),
               all_rows, bare{a_}, bare{b_}, tally, lists_[tables_],
               static_cast<cl_uint>(first_list + tables_), b_.cols, local_bytes{4 * window_words()},
               static_cast<cl_uint>(window_words()), result.row_offsets);
        return true;
    }

    /// A team keeps a row that is not much slower than the usual one.
    [[nodiscard]] cl_uint most_steps() const {
        const std::size_t usual =
            divide_up(a_.nnz(), a_.rows) * divide_up(divide_up(b_.nnz(), b_.rows), profile_.lanes);
        return static_cast<cl_uint>(std::clamp<std::size_t>(
            4 * usual, most_hashed_steps * 32 / profile_.lanes, UINT32_MAX));
    }

    [[nodiscard]] recipe merging(bool in_columns) const {
        recipe program = with_ways(pattern_kernels(a_), in_columns);
        program.group_size = profile_.small_group();
        return program.add(kernels::spgemm_merge).define("RUN", 16);
    }

    /// Its group size is 0 if the device has no room for the table.
    [[nodiscard]] recipe hashing(std::size_t table) const {
        const std::size_t slots = table == 0 ? small_table : large_table;
        const std::size_t width = packed_->chunk_width();
        recipe program =
            walking(pattern_kernels(a_), profile_, width, false, steps_for(profile_, width));
        program.add(kernels::spgemm_words).add(kernels::spgemm_hash).define("SLOTS", slots);
        program.define("IS_PACKED", packed_->is_packed() ? 1 : 0);
        program.group_size = group_with_room(profile_, profile_.small_group(),
                                             10 * slots + bytes_per_lane * profile_.lanes);
        return program;
    }

    [[nodiscard]] recipe marking() const {
        // These rows of C mostly come from B's long rows.
        const std::size_t width = known_longest_row(b_) > 32 ? profile_.lanes : chunk_width(b_);
        recipe program = walking(pattern_kernels(a_), profile_, width, false);
        return program.add(kernels::spgemm_words).add(kernels::spgemm_bitmap);
    }

    [[nodiscard]] std::size_t window_words() const {
        return std::min(round_up(divide_up(b_.cols, 32), profile_.group_size),
                        most_window_words(profile_));
    }

    const csr_pattern& a_;
    const csr_pattern& b_;
    const context& ctx_;
    const device_profile& profile_;
    tally_t tally_;
    bool merges_ = true;
    std::size_t launched_ = 0;
    std::size_t tables_ = 0;
    std::optional<packed_rows> packed_;
    /// The rows that came to each hash table, and then those that came to the bitmap.
    std::array<buffer, 3> lists_;
    /// The same without those that moved on.
    std::array<buffer, 2> kept_;
};

} // namespace sparsecl::detail::spgemm
