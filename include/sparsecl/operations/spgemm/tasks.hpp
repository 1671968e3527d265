// Divides the rows of C = A B that are not merged into tasks, and sums their products.
#pragma once

#include "shapes.hpp"

namespace sparsecl::detail::spgemm {

/// TASKS of kernels/spgemm/tasks.cl.
struct task_list {
    /// Only the device knows how many there are.
    buffer piece_count;
    buffer pieces;
    row_list whole;

    [[nodiscard]] std::size_t most() const { return pieces.size() / 3 + whole.count; }
    [[nodiscard]] std::size_t bytes() const { return pieces.bytes() + whole.rows.bytes(); }

    void pass_to(kernel_call& call) const {
        call.pass(piece_count);
        call.pass(pieces);
        call.pass(static_cast<cl_uint>(whole.count));
        call.pass(whole.rows);
    }
};

/// Depends on the patterns and the value type alone. C's pattern may be a mask.
class tasks {
public:
    /// Each piece goes through all of A's row. So a row that is vast there is not cut to fit a
    /// team's room, which would take quadratic time, but into few pieces that sum in global memory.
    static constexpr std::size_t vast_row = 32'768;
    static constexpr std::size_t vast_pieces = 64;
    /// The pieces of rows that are this long in A start first.
    static constexpr std::size_t slow_row = 256;

    tasks(const csr_pattern& a, const csr_pattern& b, const csr_pattern& c, type_tag value,
          const row_list& rows)
        : width(chunk_width(b)), c_(c) {
        if (rows.count == 0 || c.nnz() == 0) return;
        const std::size_t longest = known_longest_row(c);
        room = std::min(std::bit_ceil(std::max<std::size_t>(longest, 128)), most_room(c, value));
        local.whole = rows;
        if (longest <= room) return;
        const std::size_t longest_in_a = known_longest_row(a);
        if (longest_in_a >= slow_row) list_pieces(a, {slow_row, vast_row}, SIZE_MAX, local);
        list_pieces(a, {0, slow_row}, SIZE_MAX, local);
        if (longest_in_a >= vast_row) list_pieces(a, {vast_row, SIZE_MAX}, vast_pieces, vast);
    }

    /// How many sums a team keeps in local memory, at most.
    static std::size_t most_room(const csr_pattern& c, type_tag value) {
        const device_profile& profile = profile_of(c.owner());
        std::size_t most = !profile.has_gpu_shapes() ? 1024 : c.nnz() > 128 * c.rows ? 512 : 256;
        while (most > profile.lanes &&
               group_with_room(profile, profile.lanes, team_bytes(profile, most, value)) == 0)
            most /= 2;
        return most;
    }

    /// Writes the values of the tasks of `list`, which is `local` or `vast`.
    void sum(const task_list& list, const operands& factors, const buffer& values,
             bool is_masked = false) const {
        if (list.most() == 0) return;
        const std::size_t steps = room > 256 ? 4 : steps_for(profile_of(c_.owner()), width);
        recipe kernels = program(factors.program(), values.type(), steps, &list == &vast);
        kernels.add(kernels::spgemm_finder)
            .add(kernels::spgemm_sums)
            .define("IS_MASKED", is_masked ? 1 : 0);
        launch(c_.owner(), kernels, "sum_products",
               groups_for_tasks(profile_of(c_.owner()), kernels.group_size, list.most()), factors,
               bare{c_}, list, values);
    }

    /// Adds what all kernels on tasks have in common.
    [[nodiscard]] recipe program(const recipe& start, type_tag value, std::size_t steps,
                                 bool is_vast = false) const {
        const device_profile& profile = profile_of(c_.owner());
        recipe kernels = walking(start, profile, width, true, steps).add(kernels::spgemm_tasks);
        kernels.define("ROOM", room)
            .define("SLOTS", room)
            .define("IN_GLOBAL_MEMORY", is_vast ? 1 : 0);
        kernels.group_size =
            group_with_room(profile, profile.small_group(), team_bytes(profile, room, value));
        return kernels;
    }

    /// Those that sum in local memory, and those of vast rows.
    task_list local;
    task_list vast;
    std::size_t room = 0;
    std::size_t width;

private:
    static std::size_t team_bytes(const device_profile& profile, std::size_t sums, type_tag value) {
        return sums * (value.bytes + 8U) + profile.lanes * (32U + value.bytes);
    }

    void list_pieces(const csr_pattern& a, size_pair a_lengths, std::size_t most,
                     task_list& list) const {
        const context& ctx = c_.owner();
        if (list.pieces.size() == 0) {
            // Pieces are over half full.
            list.pieces = buffer::scratch(ctx, c_.index(), 3 * (2 * c_.nnz() / room));
            list.piece_count = buffer::scratch(ctx, tag_of<std::int32_t>, 1);
            list.piece_count.set_to_zero();
        }
        map(ctx, survey_kernels(a), "list_pieces", c_.rows, a.row_offsets, c_.row_offsets, room,
            a_lengths, most, list.piece_count, list.pieces);
    }

    csr_pattern c_;
};

} // namespace sparsecl::detail::spgemm
