// How one kernel text reads and writes the entries of any format in place.
#pragma once

#include "../opencl/launch.hpp"
#include "csr_pattern.hpp"

namespace sparsecl::detail {

/// A format's file in kernels/formats/readers/, with the arguments that it expects.
struct row_reader {
    kernel_ref file;
    pattern_outline pattern;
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
    /// The same without values.
    static row_reader of_pattern(const csr_pattern& pattern);

    [[nodiscard]] const context& owner() const { return pattern.owner(); }

    /// Whether the columns and the values lie as in CSR.
    [[nodiscard]] bool is_by_row() const;

    /// Keeps only the pattern alive. Its programs have indices as their values.
    [[nodiscard]] row_reader without_values() const;

    /// The pattern in CSR. Unless that lives, its columns are listed afresh.
    [[nodiscard]] csr_pattern csr() const;

    /// The length of each row, and one spare element for a scan. This is for formats that know them
    /// without row offsets.
    [[nodiscard]] buffer lengths() const;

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
    void store_columns(const buffer& by_row) const;
};

/// Waits only if the patterns were built separately.
void require_equal_pattern(const row_reader& own, const row_reader& given);

} // namespace sparsecl::detail

#ifndef SPARSECL_COMPILED
#include "row_reader.ipp"
#endif
