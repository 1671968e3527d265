// Records where each product of a plan goes, so that repeating them needs no searching.
#pragma once

#include "tasks.hpp"

namespace sparsecl::detail::spgemm {

/// See kernels/operations/spgemm/scatter_map.cl.
class scatter_map {
public:
    /// The map of `work.in_local_memory`, unless it would take more than `most_bytes`. Waits.
    static std::optional<scatter_map> record(const row_reader& a, const row_reader& b,
                                             const csr_pattern& c, const tasks& work,
                                             type_tag value, std::size_t most_bytes);

    void replay(const tasks& work, const row_reader& a, const row_reader& b,
                const buffer& values) const;

    [[nodiscard]] std::size_t bytes() const;

    /// Fills SCATTER_MAP.
    void pass_to(kernel_call& call) const;

private:
    std::size_t count_ = 0;
    buffer tasks_;
    buffer chunk_offsets_;
    buffer place_offsets_;
    buffer chunks_;
    buffer places_;
};

} // namespace sparsecl::detail::spgemm

#ifndef SPARSECL_COMPILED
#include "scatter_map.ipp"
#endif
