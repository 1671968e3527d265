// Linear combinations and inner products of interleaved blocks, column by column. The blocks are
// whole buffers, and each call waits.
#pragma once

#include "../formats/wide_copy.hpp"
#include "../operations/collective.hpp"

#include <valarray>

#include SPARSECL_KERNELS(solvers/columns.cl)

namespace sparsecl::detail {

/// One for each column.
using column_numbers = std::valarray<std::complex<double>>;

struct column_term {
    column_numbers factors{};
    dense_block vectors{};
};

/// y = a + b + c, where y may be among their vectors.
inline void combine_columns(const dense_block& y, const column_term& a, const column_term& b = {},
                            const column_term& c = {}) {
    std::vector<std::complex<double>> all;
    for (const column_term* term : {&a, &b, &c})
        for (std::size_t j = 0; j < y.cols; ++j)
            all.push_back(term->factors.size() != 0 ? term->factors[j] : 0);
    for_each_block_row(kernels::columns, "combine_columns", y,
                       from_complex(y.owner(), y.type(), all), a.vectors.storage, b.vectors.storage,
                       c.vectors.storage, y.storage);
}

/// Runs a kernel that sums two things for each column of y.
template <class... Arguments>
std::array<column_numbers, 2> sum_columns(const collective* ranks, const char* name,
                                          const dense_block& y, const Arguments&... arguments) {
    const buffer partials = make_partials(y.owner(), y.type(), 2 * y.cols);
    const std::size_t groups =
        for_each_block_row(kernels::columns, name, y, arguments..., y.storage, partials);
    auto sums = as_complex(totals_of(partials, groups, reduction::sum));
    if (ranks != nullptr) ranks->add_up(tag_of<std::complex<double>>, sums.data(), sums.size());
    return {column_numbers(sums.data(), y.cols), column_numbers(sums.data() + y.cols, y.cols)};
}

enum class inner_product : cl_uint { bilinear, hermitian };

} // namespace sparsecl::detail
