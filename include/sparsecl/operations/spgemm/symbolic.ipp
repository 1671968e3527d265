// The bodies of symbolic.hpp.
#pragma once

#include "symbolic.hpp"

#include "../../host/validation.hpp"
#include "../../opencl/context_state.hpp"
#include "../../primitives/map_reduce.hpp"
#include "../../primitives/scan.hpp"
#include "../result.hpp"

#include SPARSECL_NESTED_KERNELS(operations/spgemm/bitmap.cl)
#include SPARSECL_NESTED_KERNELS(operations/spgemm/bound.cl)
#include SPARSECL_NESTED_KERNELS(operations/spgemm/hash.cl)
#include SPARSECL_NESTED_KERNELS(operations/spgemm/merge.cl)

namespace sparsecl::detail::spgemm {

SPARSECL_BODY symbolic_phase::symbolic_phase(const row_reader& a, const row_reader& b,
                                             type_tag value)
    : factors_{a, b}, a_(a.pattern), b_(b.pattern), ctx_(a.owner()), tuning_(tuning_of(ctx_)) {
    require_factors(a_, b_);
    result = {a_.rows, b_.cols, buffer::recycled(ctx_, a_.index(), a_.rows + 1), {}};
    refuse_early(value);
    const buffer counters = buffer::scratch(ctx_, tag_of<std::int32_t>, sizeof(counters_t) / 4);
    // Almost always one round. It starts again, with one more method, only if
    // rows were left for a method whose program had not been built yet.
    for (std::size_t needed = 1;; needed = launched_ + 1) {
        counters.set_to_zero();
        const bool is_certain = count(counters, needed);
        map(ctx_, survey_kernels(a_), "survey_rows", a_.rows, result.row_offsets,
            scan(result.row_offsets), counters);
        counters.read(0, sizeof(counters_t), &counters_);
        if (is_certain || counters_.listed[tables_] == 0) break;
    }
    require_room_for(counters_.entries, "entries of the product", ctx_, a_.index(), value);
    result.columns = buffer::recycled(ctx_, a_.index(), counters_.entries);
    if (!merges_) counters_.listed[0] = static_cast<cl_uint>(a_.rows);
    result.record().longest = counters_.longest;
}

SPARSECL_BODY bool symbolic_phase::has_merged_rows() const {
    return counters_.listed[0] < a_.rows && result.nnz() != 0;
}

SPARSECL_BODY void symbolic_phase::write_codes(const buffer& codes) const {
    const program_key program = merge_program(codes.type() == result.index());
    launch(ctx_, program, "code_by_merging", groups_for_rows(program, a_), a_.rows, factors_,
           result.row_offsets, codes);
}

SPARSECL_BODY void symbolic_phase::write_unmerged_columns() const {
    for (std::size_t k = 0; k < tables_; ++k) {
        if (counters_.listed[k] == counters_.listed[k + 1]) continue;
        const program_key program = hash_program(k);
        launch(ctx_, program, "write_columns_by_hashing",
               groups_for_tasks(tuning_, program, divide_up(counters_.listed[k], rows_a_run(k))),
               hashed(), counters_.listed[k], rows_a_run(k), kept_[k], pattern_argument{result});
    }
    launch(ctx_, bitmap_program(), "write_columns_by_bitmap", counters_.listed[tables_], factors_,
           lists_[tables_], b_.cols, local_bytes{4 * window_words()},
           static_cast<cl_uint>(window_words()), pattern_argument{result});
}

SPARSECL_BODY std::size_t symbolic_phase::most_window_words(const device_tuning& tuning) {
    const std::size_t free = std::min<std::size_t>(tuning.local_memory, 65'536) -
                             bytes_per_lane * tuning.group_size - 256;
    return free / 4 / tuning.group_size * tuning.group_size;
}

SPARSECL_BODY void symbolic_phase::refuse_early(type_tag value) const {
    const std::size_t most = most_entries(ctx_, a_.index(), value);
    if (saturating_product(a_.rows, cached_longest_row(b_)) <= most) return;
    result.row_offsets.set_to_zero();
    // Rows of B that are far shorter than the mean row that fits cannot decide, and get no atomics.
    const std::size_t shortest_counted = most / a_.rows / 16;
    const row_reader left = factors_.a.without_values();
    left.for_each_entry(left.program(kernels::spgemm_bound), "bound_rows", b_.row_offsets,
                        shortest_counted, result.row_offsets);
    require_room_for(scan_to_total(result.row_offsets), "or more entries of the product", ctx_,
                     a_.index(), value);
}

SPARSECL_BODY bool symbolic_phase::count(const buffer& counters, std::size_t needed) {
    if (a_.nnz() == 0 || b_.nnz() == 0) {
        result.row_offsets.set_to_zero();
        return true;
    }
    launched_ = tables_ = 0;
    const auto may_launch = [&](const program_key& method) {
        if (launched_ >= needed && !state_of(ctx_).programs.has(method)) return false;
        ++launched_;
        return true;
    };
    const bool all_merge =
        cached_longest_row(a_) <= most_merged_rows && cached_longest_row(b_) <= longest_merged_row;
    const auto new_list = [&] {
        return buffer::scratch(ctx_, a_.index(), all_merge ? 0 : a_.rows);
    };
    const auto all_rows = static_cast<cl_uint>(a_.rows);

    // If the mean row is too long to merge, the few short ones are not worth the launches.
    merges_ = a_.nnz() <= most_merged_rows * a_.rows && b_.nnz() <= longest_merged_row * b_.rows;
    if (merges_) {
        ++launched_;
        lists_[0] = new_list();
        const program_key program = merge_program(true);
        launch(ctx_, program, "count_by_merging", groups_for_rows(program, a_), a_.rows, factors_,
               counters, lists_[0], first_list, result.row_offsets);
        if (all_merge) return true;
    }

    constexpr std::size_t widest_hashed = std::size_t{1} << 36U; // keys have 32 bits
    const std::size_t wanted = b_.cols > widest_hashed ? 0 : b_.cols > narrow_matrix ? 2 : 1;
    if (wanted != 0 && !compressed_) compressed_.emplace(a_, factors_.b);
    for (; tables_ < wanted && hash_program(tables_).group_size != 0; ++tables_) {
        const program_key program = hash_program(tables_);
        if (!may_launch(program)) return false;
        const auto number = static_cast<cl_uint>(first_list + tables_);
        kept_[tables_] = new_list();
        lists_[tables_ + 1] = new_list();
        // Only the device knows how many rows a later method gets, so that one just fills the
        // device.
        launch(ctx_, program, "count_by_hashing",
               groups_for_tasks(tuning_, program,
                                tables_ == 0 ? divide_up(a_.rows, rows_a_run(0))
                                             : std::min(a_.rows, 4 * tuning_.max_groups)),
               all_rows, hashed(), counters, lists_[tables_], number, lists_[tables_ + 1],
               number + 1, kept_[tables_], most_steps(), rows_a_run(tables_), result.row_offsets);
    }
    if (!may_launch(bitmap_program())) return false;
    launch(ctx_, bitmap_program(), "count_by_bitmap", std::min(a_.rows, 2 * tuning_.max_groups),
           all_rows, factors_, counters, lists_[tables_],
           static_cast<cl_uint>(first_list + tables_), b_.cols, local_bytes{4 * window_words()},
           static_cast<cl_uint>(window_words()), result.row_offsets);
    return true;
}

SPARSECL_BODY cl_uint symbolic_phase::rows_a_run(std::size_t table) const {
    constexpr cl_uint whole_nodes = 6; // of two, three or six unknowns
    const bool are_in_order = table == 0 && !merges_;
    const bool fills_device = a_.rows / whole_nodes * tuning_.lanes >= tuning_.resident_items() / 2;
    return are_in_order && fills_device ? whole_nodes : 1;
}

SPARSECL_BODY cl_uint symbolic_phase::most_steps() const {
    const std::size_t usual =
        divide_up(a_.nnz(), a_.rows) * divide_up(divide_up(b_.nnz(), b_.rows), tuning_.lanes);
    return static_cast<cl_uint>(
        std::clamp<std::size_t>(4 * usual, least_step_limit * 32 / tuning_.lanes, UINT32_MAX));
}

SPARSECL_BODY program_key symbolic_phase::merge_program(bool in_columns) const {
    program_key program = with_merge_codes(factors_.program(), in_columns);
    program.group_size = tuning_.small_group();
    return program.add(kernels::spgemm_merge).apart().define("STAGED_CODES", 16);
}

SPARSECL_BODY program_key symbolic_phase::hash_program(std::size_t table) const {
    const std::size_t slots = table == 0 ? small_table : large_table;
    const std::size_t width = compressed_->chunk_width();
    program_key program =
        with_walk(hashed().program(), tuning_, width, false, steps_for(tuning_, width));
    program.add(kernels::spgemm_hash).define("SLOTS", slots);
    program.define("IS_COMPRESSED", compressed_->is_compressed() ? 1 : 0);
    program.group_size = group_with_room(tuning_, tuning_.small_group(),
                                         (8 + 2) * slots + bytes_per_lane * tuning_.lanes);
    return program;
}

SPARSECL_BODY program_key symbolic_phase::bitmap_program() const {
    // These rows of C mostly come from B's long rows.
    const std::size_t width =
        cached_longest_row(b_) > longest_chunked_row ? tuning_.lanes : chunk_width(b_);
    program_key program = with_walk(factors_.program(), tuning_, width, false);
    program.flow = sub_group_flow::apart_in_whole_groups;
    return program.add(kernels::spgemm_bitmap);
}

SPARSECL_BODY std::size_t symbolic_phase::window_words() const {
    return std::min(round_up(divide_up(b_.cols, 32), tuning_.group_size),
                    most_window_words(tuning_));
}

} // namespace sparsecl::detail::spgemm
