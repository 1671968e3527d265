// A sparse matrix whose rows are spread over the ranks.
#pragma once

#include "../optimize/optimize.hpp"
#include "upload.hpp"
#include "vector.hpp"

namespace sparsecl::distributed {

/// Global indices have 64 bits, and those within a rank 32. The partition of the columns is that of
/// the vectors which it multiplies.
template <floating_value Value>
class matrix {
public:
    using value_type = Value;

    /// From this rank's rows, with global columns. Duplicates are summed.
    matrix(const partition& rows, const partition& cols, const host_csr<Value, std::int64_t>& own)
        : rows_(rows), cols_(cols), inside_(detail::mpi::upload_blocks(rows, cols, own)) {}
    /// From triplets for any rank's rows. Duplicates are summed, in the order of the ranks.
    matrix(const partition& rows, const partition& cols, std::span<const std::int64_t> row_indices,
           std::span<const std::int64_t> column_indices, std::span<const Value> values)
        : matrix(rows, cols,
                 detail::mpi::assemble_rows(rows, cols.total(), rows.comm().together([&] {
                     return checked_entries(rows, cols, row_indices, column_indices, values);
                 }))) {}

    matrix(matrix&&) noexcept = default;
    matrix& operator=(matrix&&) noexcept = default;
    ~matrix() = default;

    [[nodiscard]] const partition& row_parts() const { return rows_; }
    [[nodiscard]] const partition& column_parts() const { return cols_; }
    [[nodiscard]] const communicator& comm() const { return rows_.comm(); }
    [[nodiscard]] std::size_t rows() const { return rows_.total(); }
    [[nodiscard]] std::size_t cols() const { return cols_.total(); }
    /// How many elements of x this rank receives for a product.
    [[nodiscard]] std::size_t ghosts() const { return ghost_list().size(); }

    /// This rank's rows and columns, for a preconditioner. It shares the matrix's values.
    // NOLINTNEXTLINE(readability-const-return-type): they are not to change
    [[nodiscard]] const optimized_matrix<Value> local() const { return block(blocks().local); }

    /// Each callable takes a block, and returns it in the format that it is to have.
    template <class ConvertLocal, class ConvertHalo>
    void convert(ConvertLocal to_local, ConvertHalo to_halo) {
        inside_ = comm().together([&] {
            detail::mpi::blocks next = blocks();
            next.derived = detail::new_shared<detail::mpi::blocks::derived_data>();
            next.local = converted(next.local, to_local);
            next.outer = converted(next.outer, to_halo);
            return next;
        });
    }
    /// Gives both blocks their fastest layouts.
    void optimize() {
        const auto fastest = [](const auto& a) { return sparsecl::optimize(a); };
        convert(fastest, fastest);
    }

    /// New values for this rank's rows, which have the same pattern as before.
    void refresh(const host_csr<Value, std::int64_t>& own) {
        using namespace detail;
        const auto [local_values, outer_values] = comm().together([&] {
            const mpi::host_blocks<Value> host(rows_, cols_, own);
            if (host.ghosts != ghost_list() ||
                host.halo_rows != blocks().outer_rows.template to_host<std::int32_t>())
                fail<invalid_argument>({"new values need the same pattern as before"});
            const auto checked = [&](const sparse_storage& old, const host_csr<Value>& given) {
                csr_arrays arrays = storage_of(csr_matrix(comm().context(), given)).arrays();
                require_same_pattern(old, arrays.pattern);
                return arrays;
            };
            return std::pair(checked(*inside_.local, host.local),
                             checked(*inside_.outer, host.halo));
        });
        assign(local_values, outer_values);
    }

    /// The same from another matrix's devices, such as those of a plan's product.
    void refresh(const matrix& other) {
        using namespace detail;
        mpi::require_partition(other.rows_, rows_, "the matrix");
        mpi::require_partition(other.cols_, cols_, "the matrix");
        const auto [local_values, outer_values] = comm().together([&] {
            const mpi::blocks& given = other.blocks();
            if (other.ghost_list() != ghost_list() ||
                given.outer_rows.size() != inside_.outer_rows.size() ||
                !equal_integers(given.outer_rows, inside_.outer_rows))
                fail<invalid_argument>({"new values need the same pattern as before"});
            require_same_pattern(*inside_.local, given.local->csr());
            require_same_pattern(*inside_.outer, given.outer->csr());
            return std::pair(given.local->arrays(), given.outer->arrays());
        });
        assign(local_values, outer_values);
    }

    /// This rank's rows, with global columns. Waits, but for no other rank.
    [[nodiscard]] host_csr<Value, std::int64_t> own_rows() const {
        using namespace detail::mpi;
        const auto outer_rows = blocks().outer_rows.template to_host<std::int32_t>();
        global_entries<Value> entries;
        for_each_entry(local().to_host(), [&](std::size_t i, std::int32_t j, Value value) {
            entries.push_back({static_cast<std::int64_t>(i), cols_.first() + j, value});
        });
        for_each_entry(block(inside_.outer).to_host(), [&](std::size_t i, std::int32_t j,
                                                           Value value) {
            entries.push_back({outer_rows[i], ghost_list()[static_cast<std::size_t>(j)], value});
        });
        return detail::assemble(rows_.count(), cols(), entries);
    }

    /// On one rank it is the local block, so that all runs as it does without MPI.
    friend detail::operator_ptr as_operator(const matrix& a) {
        if (a.comm().size() == 1) return a.blocks().local;
        return detail::new_shared<detail::mpi::blocks>(a.blocks());
    }

private:
    friend detail::access;

    explicit matrix(detail::mpi::blocks own)
        : rows_(detail::mpi::numbering_of(own.row_map).parts),
          cols_(detail::mpi::numbering_of(own.column_map).parts), inside_(std::move(own)) {}

    [[nodiscard]] const std::vector<std::int64_t>& ghost_list() const {
        return detail::mpi::numbering_of(blocks().column_map).ghosts;
    }

    static std::shared_ptr<detail::sparse_storage> writable(const detail::layout_ptr& own) {
        return std::const_pointer_cast<detail::sparse_storage>(own);
    }

    void assign(const detail::csr_arrays& local_values, const detail::csr_arrays& outer_values) {
        *inside_.derived = {};
        comm().together([&] {
            writable(inside_.local)->assign(local_values);
            writable(inside_.outer)->assign(outer_values);
        });
    }

    [[nodiscard]] const detail::mpi::blocks& blocks() const {
        if (!inside_.local) detail::fail_moved_from();
        return inside_;
    }

    static optimized_matrix<Value> block(const detail::layout_ptr& own) {
        return detail::access::wrap<optimized_matrix<Value>>(writable(own));
    }

    template <class Convert>
    static detail::layout_ptr converted(const detail::layout_ptr& own, Convert& convert) {
        const optimized_matrix<Value> given = block(own);
        const auto result = convert(given);
        static_assert(
            detail::writable_format_of<std::remove_const_t<decltype(result)>, Value, std::int32_t>,
            "a block must become a sparse matrix of the same types");
        detail::require_same_pattern(detail::storage_of(result), own->csr());
        return detail::access::inside(result);
    }

    static detail::mpi::global_entries<Value>
    checked_entries(const partition& rows, const partition& cols, std::span<const std::int64_t> i,
                    std::span<const std::int64_t> j, std::span<const Value> values) {
        if (i.size() != values.size() || j.size() != values.size())
            detail::fail<dimension_error>({"there are ", i.size(), " row indices, ", j.size(),
                                           " column indices and ", values.size(), " values"});
        detail::mpi::global_entries<Value> entries(values.size());
        for (std::size_t k = 0; k < values.size(); ++k) {
            if (static_cast<std::size_t>(i[k]) >= rows.total() ||
                static_cast<std::size_t>(j[k]) >= cols.total())
                detail::fail<invalid_argument>({"triplet ", k, " at (", i[k], ", ", j[k],
                                                ") is outside a ", rows.total(), " x ",
                                                cols.total(), " matrix"});
            entries[k] = {i[k], j[k], values[k]};
        }
        return entries;
    }

    partition rows_;
    partition cols_;
    detail::mpi::blocks inside_;
};

template <class Value>
matrix(const partition&, const partition&, const std::vector<std::int64_t>&,
       const std::vector<std::int64_t>&, const std::vector<Value>&) -> matrix<Value>;

/// y = alpha A x + beta y. Waits for the neighbours' elements, which travel while the local block's
/// product runs. With alpha = 0 neither A nor x is read, and nothing is sent.
template <class Value>
void multiply(std::type_identity_t<Value> alpha, const matrix<Value>& a, const vector<Value>& x,
              std::type_identity_t<Value> beta, vector<Value>& y) {
    using namespace detail;
    mpi::require_partition(x.parts(), a.column_parts(), "x");
    mpi::require_partition(y.parts(), a.row_parts(), "y");
    const strided output = range_of(y.local());
    require_same_context(a.local().context(), output.owner());
    if (alpha == Value{}) return scale_range(scalar(beta), output);
    access::inside(a).multiply(
        {scalar(alpha), apart_from(range_of(x.local()), output), scalar(beta), output});
}

/// y = A x
template <class Value>
void multiply(const matrix<Value>& a, const vector<Value>& x, vector<Value>& y) {
    multiply(1, a, x, 0, y);
}

} // namespace sparsecl::distributed

namespace sparsecl::detail {

template <class Value>
inline constexpr bool is_distributed_matrix<distributed::matrix<Value>> = true;

namespace mpi {

template <class Value>
const blocks& blocks_of(const distributed::matrix<Value>& a) {
    if (!access::inside(a).local) fail_moved_from();
    return access::inside(a);
}

/// The rank's rows, as the serial code takes them. On one rank, it sees no sign of MPI.
template <class Value>
layout_ptr part_of(const distributed::matrix<Value>& a) {
    return a.comm().size() == 1 ? blocks_of(a).local : in_csr(blocks_of(a).joined());
}

/// The same overlapped, for a matrix that is to be square.
template <class Value>
layout_ptr square_part_of(const distributed::matrix<Value>& a) {
    require_square(a.rows(), a.cols(), "this method");
    require_partition(a.column_parts(), a.row_parts(), "for this method, the matrix's columns");
    return a.comm().size() == 1 ? part_of(a) : in_csr(overlapped(blocks_of(a).joined()));
}

} // namespace mpi
} // namespace sparsecl::detail
