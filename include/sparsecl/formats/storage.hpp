// The untyped inside of a sparse matrix: what products, solvers and conversions ask of a format.
#pragma once

#include "added_zeros.hpp"
#include "linear_operator.hpp"

namespace sparsecl::detail {

/// A matrix on its way from one format to another. The values may be the source's own.
struct csr_arrays {
    csr_pattern pattern;
    buffer values;

    /// The kernels of `file`, which take matrices in CSR.
    [[nodiscard]] program_key program(kernel_ref file) const;

    [[nodiscard]] row_reader reader() const { return row_reader::of_csr(pattern, values); }

    /// Waits.
    template <class Value, class Index>
    [[nodiscard]] host_csr<Value, Index> to_host() const {
        pattern.owner().finish();
        return {pattern.rows, pattern.cols, pattern.row_offsets.to_host<Index>(),
                pattern.columns.to_host<Index>(), values.to_host<Value>()};
    }

    /// Fills CSR_MATRIX, NAMED_CSR or CSR_RESULT of kernels/formats/csr.cl.
    void pass_to(kernel_call& call) const;
};

/// The values of `from` in a pattern that has more entries, with zeros there. They are in CSR
/// order, in scratch memory.
buffer embedded(const csr_arrays& from, const row_reader& larger);

/// The bytes of a format's arrays.
struct footprint {
    std::size_t streamed = 0; // by a product
    std::size_t other = 0;
    /// The layouts of optimize() leave out the pattern, which they share with their source.
    bool counts_pattern = false;
    /// Row offsets among those arrays, which the pattern in CSR may share.
    cl_mem row_offsets = nullptr;
};

/// A format is built from a pattern alone, and is then given values. Only CSR and the layouts of
/// optimize() keep that pattern. The others borrow it while it lives, and else make it again from
/// their own arrays for whoever asks, which never waits.
class sparse_storage : public linear_operator {
public:
    sparse_storage& operator=(const sparse_storage&) = delete;
    SPARSECL_NOINLINE ~sparse_storage() override = default;

    /// The stored entries, with any zeros that the format added.
    pattern_handle pattern;
    buffer values;

    /// The transpose and the adjoint in CSR, once a product has asked for them.
    struct kept_transpose {
        std::shared_ptr<sparse_storage> storage;
        bool is_current = false;
    };
    mutable std::array<kept_transpose, 2> transposes;
    mutable std::shared_ptr<const transposed_pattern> turned;
    /// What the solvers know of the rows' norms.
    struct known_rows {
        std::shared_ptr<const row_scales> scales;
        std::size_t bytes_of_scales = 0;
        /// A solve sets this, and assign() then finds `norms` while it has the values in CSR. Most
        /// layouts of optimize() would later have to be decoded, which takes several times as long.
        buffer (*find_norms)(const row_reader&) = nullptr;
        std::optional<buffer> norms;
    };
    mutable known_rows for_solvers;
    /// The user has the values' buffer, so the transposes and the rows' norms are never known to
    /// be current.
    bool changes_unseen = false;
    bool is_read_only = false;

    void require_writable() const;

    [[nodiscard]] SPARSECL_INLINE operator_shape shape() const final;
    [[nodiscard]] const sparse_storage* as_matrix() const final { return this; }

    SPARSECL_DISPATCHES SPARSECL_INLINE void multiply(const product& operands) const final;
    [[nodiscard]] SPARSECL_DISPATCHES SPARSECL_INLINE std::size_t
    multiply_with_dots(const product& operands, const product_dots& dots) const final;
    SPARSECL_INLINE void multiply_block(const scalar& alpha, const dense_block& x,
                                        const scalar& beta, const dense_block& y) const final;
    [[nodiscard]] SPARSECL_DISPATCHES SPARSECL_INLINE bool
    relax(const scalar& alpha, const dense_block& x, const scalar& beta, const dense_block& y,
          const smoothing_step& step) const final;

    [[nodiscard]] SPARSECL_INLINE operator_ptr refreshed(const sparse_storage& a) const final;

    /// A copy in the same layout, with other values.
    [[nodiscard]] SPARSECL_DISPATCHES std::shared_ptr<sparse_storage>
    with_values(const csr_arrays& from) const;

    [[nodiscard]] SPARSECL_DISPATCHES pattern_outline outline() const;
    [[nodiscard]] SPARSECL_DISPATCHES row_reader reader() const { return reader_in(outline()); }
    /// A reader without values, which never decodes a layout.
    [[nodiscard]] SPARSECL_DISPATCHES row_reader pattern_reader() const;
    /// The pattern in CSR.
    [[nodiscard]] SPARSECL_DISPATCHES csr_pattern csr() const;
    /// The same, which the matrix keeps from now on.
    [[nodiscard]] SPARSECL_DISPATCHES const csr_pattern& kept_pattern() const;

    [[nodiscard]] virtual footprint bytes() const = 0;
    /// Those bytes, and for a format that stands alone all that it has kept from earlier calls.
    [[nodiscard]] SPARSECL_DISPATCHES std::size_t held_bytes() const;
    /// Shares the index arrays, which never change, and copies the values.
    [[nodiscard]] virtual std::shared_ptr<sparse_storage> clone() const = 0;
    /// The same format for a pattern without entries.
    [[nodiscard]] virtual std::shared_ptr<sparse_storage>
    without_entries(const csr_pattern& empty) const = 0;
    /// What optimize() tells about a layout that it chose. Waits.
    [[nodiscard]] virtual std::string description() const { return "CSR"; }

    /// The values in CSR order.
    [[nodiscard]] SPARSECL_INLINE virtual buffer values_by_row() const;
    [[nodiscard]] SPARSECL_DISPATCHES csr_arrays arrays() const { return {csr(), values_by_row()}; }

    /// `from` has a pattern that require_same_pattern() accepts.
    SPARSECL_DISPATCHES void assign(const csr_arrays& from);
    /// To be called after writing through `rows`, which reader() gave.
    virtual void keep_changes(const row_reader& /*rows*/) {}
    /// To be called before a change, which may fail halfway.
    void forget_derived() const;

    /// The elements (i, i), in scratch memory.
    [[nodiscard]] buffer diagonal() const;

    /// Whether `values` is in CSR order.
    [[nodiscard]] virtual bool is_by_row() const { return false; }

protected:
    enum class pattern_is : std::uint8_t { borrowed, kept };

    explicit sparse_storage(const csr_pattern& from, pattern_is use = pattern_is::borrowed);
    /// For a format's own arrays.
    explicit sparse_storage(pattern_handle own);
    sparse_storage(const sparse_storage& other);

    /// For a format whose reader needs no row offsets.
    [[nodiscard]] SPARSECL_DISPATCHES row_reader reader_without_offsets() const {
        return reader_in({pattern, {}});
    }

    /// Makes the row offsets of the pattern again. By default the reader tells each row's length.
    [[nodiscard]] SPARSECL_INLINE virtual buffer find_row_offsets() const;

    void allocate_values(type_tag type, std::size_t count);

private:
    [[nodiscard]] virtual row_reader reader_in(const pattern_outline& rows) const = 0;

    [[nodiscard]] SPARSECL_DISPATCHES row_reader reader_for_blocks() const;

    /// The matrix has rows.
    virtual std::size_t enqueue(const product& operands, const product_dots* dots) const = 0;

    /// Takes a value for each stored entry, in CSR order.
    SPARSECL_INLINE virtual void store(const buffer& by_row);

    bool stands_alone_ = true;
    mutable std::optional<csr_pattern> kept_;
    /// A layout of optimize() as a product with a block reads it, once one has asked.
    mutable std::optional<row_reader> decoded_;
};

/// Makes `own`'s pattern in CSR only to compare it with one that was built separately.
SPARSECL_DISPATCHES void require_same_pattern(const sparse_storage& own, const csr_pattern& given);

/// A matrix in the format `Storage`, whose constructor takes `options` after a pattern and a type.
template <class Storage, class... Options>
std::shared_ptr<Storage> convert(const csr_arrays& from, const Options&... options) {
    auto storage = new_shared<Storage>(from.pattern, from.values.type(), options...);
    storage->assign(from);
    return storage;
}

} // namespace sparsecl::detail

#ifndef SPARSECL_COMPILED
#include "storage.ipp"
#endif
