#pragma once
namespace sparsecl::detail::kernels {
inline constexpr kernel_file interleaved{
.constants = "WIDTH",
.text = R"CL(
#line 7 "kernels/dense/interleaved.cl"
// Work on an interleaved block: WIDTH vectors, whose elements of one row lie side by side. ACROSS
// work-items share a row, and each keeps to its OWN columns.

#define ACROSS (WIDTH < GROUP_SIZE ? WIDTH : GROUP_SIZE)
#define OWN (WIDTH / ACROSS)
#define FOR_EACH_OWN(c) UNROLLED for (uint c = 0; c < OWN; ++c)
#define OWN_COLUMN(c) ((uint)get_local_id(0) % ACROSS * OWN + (c))
// In the body, ELEMENT_OF(item, c) is the element's place in the block.
#define FOR_EACH_IN_ROWS(item, c, rows)                                                            \
    FOR_EACH (item, (rows)*ACROSS)                                                                 \
        FOR_EACH_OWN (c)
#define ELEMENT_OF(item, c) ((item)*OWN + (c))
#define ROW_OF(item) ((item) / ACROSS)

// Leaves the group's result for each column in a channel of its own. `room` has a value for each
// work-item.
INLINE void store_column_partials(sub_group_t sg, reduction how, const value_t* own,
                                  local value_t* room, global value_t* partials) {
    const uint item = get_local_id(0);
    OVER_LANES for (uint c = 0; c < OWN; ++c) {
        room[item] = own[c];
        barrier(CLK_LOCAL_MEM_FENCE);
        OVER_LANES for (uint step = GROUP_SIZE / 2; step >= ACROSS; step /= 2) {
            if (item < step) room[item] = combine(sg, how, room[item], room[item + step]);
            barrier(CLK_LOCAL_MEM_FENCE);
        }
        if (item < ACROSS) CHANNEL(partials, OWN_COLUMN(c))[get_group_id(0)] = room[item];
    }
}
)CL"};
}
