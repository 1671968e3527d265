// Lists the products of each entry of C, so that repeating a small product is one even launch.
#pragma once

#include "shapes.hpp"

namespace sparsecl::detail::spgemm {

/// See kernels/operations/spgemm/gather_map.cl.
class gather_map {
public:
    /// None if it would take more than `most_bytes`, if another method is quicker, or if
    /// a product does not fit a word. Waits.
    static std::optional<gather_map> record(const row_reader& a, const row_reader& b,
                                            const csr_pattern& c, std::size_t unmerged_rows,
                                            std::size_t most_bytes);

    /// The values of A and B are in CSR order.
    void multiply(const buffer& a, const buffer& b, const buffer& c) const;

    [[nodiscard]] std::size_t bytes() const { return spans_.bytes() + words_.bytes(); }

private:
    std::size_t count_ = 0;
    cl_uint b_bits_ = 0;
    type_tag index_{};
    buffer spans_;
    buffer words_;
};

} // namespace sparsecl::detail::spgemm

#ifndef SPARSECL_COMPILED
#include "gather_map.ipp"
#endif
