#pragma once
#include "../formats/csr.cl"
namespace sparsecl::detail::kernels {
inline constexpr kernel_file operator_entries{
.needs = {csr},
.text = R"CL(
#line 8 "kernels/graph/entries.cl"
// A user's operator on a matrix's entries, a work-item each. One that selects gives a flag.

KERNEL void map_entries(CSR_PATTERN, global const index_t* columns, global const x_t* values,
                        global value_t* results ARGUMENTS) {
    FOR_EACH_ENTRY (entry, row, size, row_offsets)
        results[entry] = own_operator(values[entry], row, columns[entry], arguments);
}
)CL"};
}
