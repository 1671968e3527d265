// Finds an order for rows that have none, in which neighbours read neighbouring elements of x.
#pragma once

#include "row_reader.hpp"

namespace sparsecl::detail {

/// See kernels/formats/row_order.cl.
class row_order {
public:
    row_order() = default;

    /// Sorts the rows of a matrix with entries. Waits.
    explicit row_order(const csr_pattern& a) : row_order(a, scattered_entries(a, {}, {})) {}

    /// Empty unless it saves more than a scattered read a row. The first call for a pattern waits.
    static const row_order& of(const csr_pattern& a);
    static const row_order& of(const row_reader& a);

    /// About how many entries read x far from their neighbours, with the rows in this order or as
    /// they are. For a matrix with entries. Waits.
    static std::size_t scattered_entries(const csr_pattern& a, const buffer& order,
                                         const buffer& places);

    /// The rows in their new order, and the place of each in it.
    buffer rows;
    buffer places;
    /// About how many entries are no longer scattered.
    std::size_t gain = 0;

private:
    row_order(const csr_pattern& a, std::size_t scattered);

    static row_order if_it_pays(const csr_pattern& a);

    static bool may_pay(const pattern_outline& a);

    static program_key program(const csr_pattern& a);
};

} // namespace sparsecl::detail

#ifndef SPARSECL_COMPILED
#include "row_order.ipp"
#endif
