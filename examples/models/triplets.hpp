// Collects a matrix's terms on the host, for the device to sum.
#pragma once

#include <sparsecl/sparsecl.hpp>

namespace models {

template <class Value>
struct triplets {
    void add(int row, int column, Value value) {
        rows.push_back(row);
        columns.push_back(column);
        values.push_back(value);
    }

    /// A flow in proportion to the difference of two unknowns. A negative number stands for a
    /// wall that is held at zero.
    void connect(int one, int other, Value conductance) {
        for (const int i : {one, other})
            for (const int j : {one, other})
                if (i >= 0 && j >= 0) add(i, j, i == j ? conductance : -conductance);
    }

    [[nodiscard]] sparsecl::csr_matrix<Value> sum(const sparsecl::context& ctx,
                                                  std::size_t size) const {
        return sum(ctx, size, size);
    }

    [[nodiscard]] sparsecl::csr_matrix<Value> sum(const sparsecl::context& ctx, std::size_t height,
                                                  std::size_t width) const {
        using sparsecl::vector;
        return sparsecl::assemble(height, width, vector(ctx, rows), vector(ctx, columns),
                                  vector(ctx, values));
    }

    std::vector<std::int32_t> rows;
    std::vector<std::int32_t> columns;
    std::vector<Value> values;
};

} // namespace models
