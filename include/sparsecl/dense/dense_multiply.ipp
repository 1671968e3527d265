// The bodies of dense_multiply.hpp.
#pragma once

#include "dense_multiply.hpp"

#include "../opencl/context_state.hpp"

namespace sparsecl::detail {

SPARSECL_BODY void require_clblast_operands(const context& ctx,
                                            std::initializer_list<strided> operands) {
    for (const strided& operand : operands) {
        require_same_context(ctx, operand.owner());
        if (operand.offset + operand.size * operand.stride > largest_index<std::int32_t>)
            fail<overflow_error>({"a dense product cannot reach past element 2^31 of a buffer"});
    }
}

/// CLBlast's cache is global, and its first calls fail when they race.
inline std::mutex clblast_turn;

SPARSECL_BODY void
call_clblast(const context& ctx, std::string_view name,
             const std::function<clblast::StatusCode(cl_command_queue*, cl_event*)>& routine) {
    const std::lock_guard lock(clblast_turn);
    state_of(ctx).submit(name, [&](cl_command_queue queue, cl_event* event) {
        const auto status = static_cast<cl_int>(routine(&queue, event));
        state_of(ctx).guard().release_in_time([] { clblast::ClearCache(); });
        return status;
    });
}

SPARSECL_BODY clblast::Layout clblast_layout(const dense_block& a) {
    return a.is_row_major() ? clblast::Layout::kRowMajor : clblast::Layout::kColMajor;
}

SPARSECL_BODY clblast::Transpose seen_from(const dense_block& result, const dense_block& operand) {
    return operand.order == result.order ? clblast::Transpose::kNo : clblast::Transpose::kYes;
}

} // namespace sparsecl::detail
