// What becomes of the diagonal in a triangular solve.
#pragma once

#include "../../formats/format.hpp"

namespace sparsecl::detail::trsv {

struct pivot_rule {
    /// The subject of a message. Without one, the diagonal is taken as ones.
    const char* who = nullptr;
    /// What follows the row's number there.
    const char* advice = usual_pivot_advice;
    /// The pivots are the diagonal's entries over this.
    double weight = 1;
    bool needs_positive = false;

    /// `numbers`, unless empty, has the user's number for each row.
    [[noreturn]] void fail(std::size_t row, const buffer& numbers) const;

    /// The reciprocal of each node's pivot. Throws for the first row that has none. Waits.
    [[nodiscard]] buffer inverses(const row_reader& a, const buffer& nodes, bool is_upper,
                                  const buffer& numbers = {}) const;
};

} // namespace sparsecl::detail::trsv

#ifndef SPARSECL_COMPILED
#include "pivots.ipp"
#endif
