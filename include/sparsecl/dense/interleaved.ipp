// The bodies of interleaved.hpp.
#pragma once

#include "interleaved.hpp"

#include "../primitives/lists.hpp"

#include <bit>

#include SPARSECL_KERNELS(dense/block_rows.cl)

namespace sparsecl::detail {

SPARSECL_BODY bool is_interleaved(const dense_block& a) {
    return a.cols == 1 || (a.is_row_major() && a.step == 1 && a.pitch == a.cols &&
                           std::has_single_bit(a.cols) && a.cols <= widest_interleaved);
}

SPARSECL_BODY dense_block interleaved_copy(const dense_block& a) {
    dense_block copied = dense_block::scratch(a.owner(), a.type(), a.rows, std::bit_ceil(a.cols));
    if (copied.cols != a.cols) copied.storage.set_to_zero();
    copy_block(a, copied.part(0, 0, a.rows, a.cols));
    return copied;
}

SPARSECL_BODY dense_block scratch_like(const dense_block& a, std::optional<std::size_t> rows) {
    return dense_block::scratch(a.owner(), a.type(), rows.value_or(a.rows), a.cols);
}

SPARSECL_BODY strided elements_of(const dense_block& a) {
    return {a.storage, a.offset, a.elements(), a.cols == 1 ? a.steps()[0] : 1};
}

SPARSECL_BODY program_key block_program(kernel_ref file, const dense_block& a) {
    return program_key{{file}, a.type()}.define("WIDTH", a.cols);
}

SPARSECL_BODY void scale_block_rows(const buffer& factors, const dense_block& x,
                                    const dense_block& y) {
    const strided to = elements_of(y);
    if (y.cols == 1) return multiply_elements(strided::whole(factors), elements_of(x), to);
    map(y.owner(), block_program(kernels::block_rows, y), "scale_block_rows", to.size, factors,
        elementwise_input(elements_of(x), to), to);
}

SPARSECL_BODY dense_block gathered_rows(const buffer& places, const dense_block& x) {
    if (x.cols == 1) return dense_block::of(strided::whole(gathered(places, elements_of(x))));
    dense_block y = scratch_like(x, places.size());
    program_key program = block_program(kernels::block_rows, x);
    program.index = places.type();
    map(x.owner(), program, "gather_block_rows", y.elements(), places, elements_of(x), y.storage);
    return y;
}

} // namespace sparsecl::detail
