// How one kernel text reads and writes the entries of any format in place.
#pragma once

#include "../opencl/launch.hpp"
#include "csr_pattern.hpp"

namespace sparsecl::detail {

/// A format's file in kernels/readers/, with the arguments that it expects.
struct row_reader {
    kernel_ref file;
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

    static row_reader of_csr(const csr_pattern& pattern, const buffer& values);

    [[nodiscard]] const context& owner() const { return pattern.owner(); }

    /// The kernels of `user`, specialised for this format.
    [[nodiscard]] program_key program(kernel_ref user) const;

    /// Fills MATRIX of kernels/formats/readers/reader.cl.
    void pass_to(kernel_call& call) const;

    /// Launches a kernel that starts with MATRIX and uses FOR_EACH_ENTRY.
    template <class... Arguments>
    void for_each_entry(const program_key& kernels, const char* name,
                        const Arguments&... others) const {
        launch(owner(), kernels, name, groups_for_entries(owner(), pattern.nnz()), *this,
               others...);
    }

    [[nodiscard]] program_key conversion() const;

    /// Takes values in CSR order. If some entries lie abreast, it takes only those.
    void store_values(const buffer& by_row) const;

    /// Fills `columns` in the same way, for formats that keep one beside each value.
    void store_columns() const;
};

} // namespace sparsecl::detail

#ifndef SPARSECL_COMPILED
#include "row_reader.ipp"
#endif
