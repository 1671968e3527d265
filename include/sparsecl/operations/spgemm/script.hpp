// Records where each product of a plan goes, so that repeating them needs no searching.
#pragma once

#include "../../primitives/lists.hpp"
#include "../result.hpp"
#include "tasks.hpp"

#include <optional>

namespace sparsecl::detail::spgemm {

/// See kernels/spgemm/script.cl.
class script {
public:
    /// The script of `work.local`, unless it would take more than `most_bytes`. Waits.
    static std::optional<script> record(const csr_pattern& a, const csr_pattern& b,
                                        const csr_pattern& c, const tasks& work, type_tag value,
                                        std::size_t most_bytes) {
        constexpr std::size_t longest_cued_row = std::size_t{1} << 24U;
        const task_list& list = work.local;
        if (list.most() == 0 || known_longest_row(a) > longest_cued_row) return {};
        const context& ctx = a.owner();
        const type_tag index = a.index();
        script made;
        made.count_ = list.whole.count;
        if (list.pieces.size() != 0)
            made.count_ += static_cast<std::size_t>(index_at(list.piece_count, 0));
        made.tasks_ = buffer::recycled(ctx, index, 4 * made.count_);
        made.cue_offsets_ = buffer::recycled(ctx, index, made.count_ + 1);
        made.place_offsets_ = buffer::recycled(ctx, index, made.count_ + 1);

        recipe program = work.program(pattern_kernels(a), value, 1);
        program.add(kernels::spgemm_finder).add(kernels::spgemm_script).add(kernels::spgemm_record);
        const std::size_t groups =
            groups_for_tasks(profile_of(ctx), program.group_size, made.count_);
        launch(ctx, program, "record_cues", groups, bare{a}, bare{b}, bare{c}, list, made);
        const std::size_t cues = scan_to_total(made.cue_offsets_);
        const std::size_t places = scan_to_total(made.place_offsets_);
        const std::size_t place_words = divide_up(places, work.room > 256 ? 2 : 4);
        if (cues == 0 || places > most_entries(ctx, index, index) ||
            2 * cues * index.bytes > ctx.device().max_buffer_bytes ||
            made.bytes() + 2 * cues * index.bytes + 4 * place_words > most_bytes)
            return {};

        made.cues_ = buffer::recycled(ctx, index, 2 * cues);
        made.places_ = buffer::recycled(ctx, tag_of<std::int32_t>, place_words);
        launch(ctx, program, "record_cues", groups, bare{a}, bare{b}, bare{c}, list, made);
        launch(ctx, program, "record_places", groups, bare{b}, bare{c}, made);
        return made;
    }

    void replay(const tasks& work, const row_reader& a, const row_reader& b,
                const buffer& values) const {
        recipe program = work.program(operands{a, b}.program(), values.type(), 4);
        program.add(kernels::spgemm_script).add(kernels::spgemm_replay);
        launch(a.owner(), program, "replay_script",
               groups_for_tasks(profile_of(a.owner()), program.group_size, count_), operands{a, b},
               *this, values);
    }

    [[nodiscard]] std::size_t bytes() const {
        return tasks_.bytes() + cue_offsets_.bytes() + place_offsets_.bytes() + cues_.bytes() +
               places_.bytes();
    }

    /// Fills SCRIPT.
    void pass_to(kernel_call& call) const {
        call.pass(static_cast<cl_uint>(count_));
        for (const buffer* array : {&tasks_, &cue_offsets_, &place_offsets_, &cues_, &places_})
            call.pass(*array);
    }

private:
    std::size_t count_ = 0;
    buffer tasks_;
    buffer cue_offsets_;
    buffer place_offsets_;
    buffer cues_;
    buffer places_;
};

} // namespace sparsecl::detail::spgemm
