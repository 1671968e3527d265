// A level's matrix in CSR, with the scales by which its entries are judged.
#pragma once

#include "../formats/format.hpp"
#include "../formats/storage.hpp"

#include SPARSECL_KERNELS(amg/scales.cl)

namespace sparsecl::detail::multigrid {

/// Launches a kernel that starts with ROWS of kernels/amg/rows.cl.
template <class... Arguments>
void for_each_row(const csr_arrays& a, kernel_ref file, const char* name,
                  const Arguments&... others) {
    const csr_pattern& pattern = a.pattern;
    const device_tuning& tuning = tuning_of(pattern.owner());
    // About four entries a lane, or one if the device has room.
    const std::size_t share = pattern.nnz() > tuning.resident_items() ? 4 : 1;
    cl_uint log_width = 0;
    while (2U << log_width <= tuning.lanes && (share * pattern.rows << log_width) < pattern.nnz())
        ++log_width;
    launch(pattern.owner(), {{file}, a.values.type(), pattern.index()}, name,
           groups_for_each(pattern.owner(), pattern.rows << log_width), a, log_width, others...);
}

/// A diagonal element or pivot that is this share of its reference is taken for rounding.
inline double rounding_level(type_tag value) {
    return value.needs_fp64() ? 0x1p-43 : 0x1p-20;
}

/// See kernels/amg/scales.cl.
struct level_matrix {
    /// The finest. Throws pivot_error for a row that cannot be smoothed. Waits.
    explicit level_matrix(csr_arrays given) : level_matrix(std::move(given), nullptr) {
        const buffer failed = buffer::scratch(a.pattern.owner(), tag_of<std::int32_t>, 1);
        failed.set_all_bits();
        measure(failed);
        if (const std::uint32_t row = failed.to_host<std::uint32_t>()[0]; row != UINT32_MAX)
            fail_pivot("AMG", row, "it is missing or zero, or the row is not finite");
    }

    /// `product` is R A P, and may be changed.
    level_matrix(csr_arrays product, const csr_arrays& r, const level_matrix& finer)
        : level_matrix(std::move(product), nullptr) {
        for_each_row(r, kernels::amg_scales, "restrict_references", finer.references, references);
        measure({});
    }

    /// For Jacobi's iteration, such that it converges for every definite matrix.
    [[nodiscard]] buffer safe_inverse_diagonal() const {
        buffer weights = buffer::recycled(a.pattern.owner(), a.values.type(), a.pattern.rows);
        for_each_row(a, kernels::amg_scales, "weigh_rows", diagonal, roots, weights);
        return weights;
    }

    csr_arrays a;
    buffer diagonal;
    buffer roots;
    buffer references;

private:
    level_matrix(csr_arrays given, std::nullptr_t)
        : a(std::move(given)), diagonal(per_row(a.values.type())),
          roots(per_row(a.values.type().real_part())), references(per_row(roots.type())) {}

    [[nodiscard]] buffer per_row(type_tag type) const {
        return buffer::scratch(a.pattern.owner(), type, a.pattern.rows);
    }

    void measure(const buffer& failed) const {
        for_each_row(a, kernels::amg_scales, "measure_rows",
                     scalar::of(roots.type(), rounding_level(roots.type())), failed, references,
                     diagonal, roots);
    }
};

} // namespace sparsecl::detail::multigrid
