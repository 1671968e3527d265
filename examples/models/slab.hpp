// A rank's rows of the 7-point Laplacian on a cube.
#pragma once

#include <sparsecl/distributed/partition.hpp>

namespace models {

inline sparsecl::host_csr<double, std::int64_t>
laplacian_rows(std::int64_t side, const sparsecl::distributed::partition& rows) {
    sparsecl::host_csr<double, std::int64_t> own{rows.count(), rows.total(), {0}, {}, {}};
    const auto couple = [&](std::int64_t column, double value) {
        own.columns.push_back(column);
        own.values.push_back(value);
    };
    for (std::int64_t i = rows.first(); rows.owns(i); ++i) {
        for (const std::int64_t step : {side * side, side, std::int64_t{1}})
            if (i / step % side > 0) couple(i - step, -1);
        couple(i, 6);
        for (const std::int64_t step : {std::int64_t{1}, side, side * side})
            if (i / step % side < side - 1) couple(i + step, -1);
        own.row_offsets.push_back(static_cast<std::int64_t>(own.nnz()));
    }
    return own;
}

} // namespace models
