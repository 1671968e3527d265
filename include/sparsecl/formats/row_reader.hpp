// How one kernel text reads and writes the entries of any format in place.
#pragma once

#include "csr_pattern.hpp"

namespace sparsecl::detail {

/// A format's file in kernels/readers/, with the arguments that it expects.
struct row_reader {
    const char* file;
    csr_pattern pattern;
    buffer values;
    buffer columns;
    size_pair layout{};
    buffer table{};
    buffer second_table{};
    /// How many of a row's entries lie beside those of the neighbouring rows, as in ELL.
    std::size_t abreast = 0;
    /// The rows in the order in which they lie there, unless that is their own.
    buffer order{};

    static row_reader of_csr(const csr_pattern& pattern, const buffer& values) {
        return {kernels::csr_reader, pattern, values, pattern.columns};
    }

    [[nodiscard]] const context& owner() const { return pattern.owner(); }

    /// The kernels of `user`, specialised for this format.
    SPARSECL_NOINLINE [[nodiscard]] recipe program(const char* user) const {
        return {{kernels::csr, kernels::reader, file, user}, values.type(), pattern.index()};
    }

    /// Fills MATRIX of kernels/readers/reader.cl.
    SPARSECL_NOINLINE void pass_to(kernel_call& call) const {
        call.pass(pattern);
        call.pass(pattern.cols);
        call.pass(layout);
        for (const buffer* array : {&columns, &table, &second_table, &values}) call.pass(*array);
    }

    /// Launches a kernel that starts with MATRIX and uses FOR_EACH_ENTRY.
    template <class... Arguments>
    void for_each_entry(const recipe& kernels, const char* name, const Arguments&... others) const {
        launch(owner(), kernels, name, groups_for_entries(owner(), pattern.nnz()), *this,
               others...);
    }

    [[nodiscard]] recipe conversion() const {
        return program(kernels::convert).define("ABREAST", abreast != 0 ? 1 : 0);
    }

    /// Takes values in CSR order. If some entries lie abreast, it takes only those.
    void store_values(const buffer& by_row) const {
        if (abreast == 0) return for_each_entry(conversion(), "store_values", by_row);
        launch(owner(), conversion(), "store_values", groups_for_each(owner(), pattern.rows), *this,
               by_row, order, abreast);
    }

    /// Fills `columns` in the same way, for formats that keep one beside each value.
    void store_columns() const {
        row_reader as_values = *this;
        as_values.values = std::exchange(as_values.columns, {});
        columns.set_to_padding();
        as_values.store_values(pattern.columns);
    }
};

} // namespace sparsecl::detail
