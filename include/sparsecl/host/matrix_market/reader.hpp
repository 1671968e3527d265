// Reads the entries of a Matrix Market file into host matrices and vectors.
#pragma once

#include "../assembly.hpp"
#include "values.hpp"

#include <new>

namespace sparsecl {

/// What a reader makes of entries that a file gives more than once.
enum class duplicates : std::uint8_t {
    sum,
    least, ///< as suits the parallel edges of a graph; not for complex values
    least_magnitude,
};

/// A matrix, with the right side that AmgX or Lis has written after its entries.
template <numeric_value Value, index_value Index = std::int32_t>
struct host_system {
    host_csr<Value, Index> a;
    /// Empty if the file has none.
    std::vector<Value> b;
};

} // namespace sparsecl

namespace sparsecl::detail::matrix_market {

/// Reads the header on construction. Then one of the read functions takes the rest.
class reader {
public:
    reader(std::istream& in, std::string name, std::string_view forms = plain_text)
        : in_(in, std::move(name), forms), header_(read_header(in_)) {}

    [[nodiscard]] bool is_complex() const { return header_.values == field::complex; }
    [[nodiscard]] bool is_pattern() const { return header_.values == field::pattern; }

    /// Refuses all that the header alone shows to be unfit for read_csr().
    template <class Index>
    void require_sparse_shape() const {
        if (header_.is_bare) in_.refuse_format();
        const std::size_t largest = std::max({header_.rows, header_.cols, header_.entries});
        if (largest > largest_index<Index>)
            in_.refuse({"the size ", largest, " is more than ", index_limit_advice<Index>});
        require_entries_for(header_.rows, "rows", free_rows);
        require_entries_for(header_.cols, "columns", free_rows);
    }

    template <class Value, class Index>
    host_csr<Value, Index> read_csr(duplicates rule = duplicates::sum) {
        host_csr<Value, Index> a = read_entries<Value, Index>(rule);
        read_rest<std::complex<double>>();
        return a;
    }

    template <class Value, class Index>
    host_system<Value, Index> read_system() {
        return {read_entries<Value, Index>(duplicates::sum), read_rest<Value>()};
    }

    /// Column-major, as the file is.
    template <class Value>
    host_dense<Value> read_dense() {
        if (header_.is_bare) {
            std::vector<Value> column = guarded([&] { return read_bare_numbers<Value>(in_); });
            return {column.size(), 1, std::move(column), layout::column_major};
        }
        const std::size_t elements = saturating_product(header_.rows, header_.cols);
        require_entries_for(elements, "elements", free_elements);
        return guarded([&] {
            const auto triplets = read_triplets<Value, std::int64_t>(true);
            read_rest<std::complex<double>>();
            host_dense<Value> a{header_.rows, header_.cols, std::vector<Value>(elements),
                                layout::column_major};
            for (const auto& t : triplets) {
                const auto i = static_cast<std::size_t>(t.row);
                const auto j = static_cast<std::size_t>(t.column);
                if (header_.is_array)
                    a(i, j) = t.value; // a sum would lose the sign of a zero
                else if (!accumulate(a(i, j), t.value))
                    fail_duplicate_sum(i, j);
            }
            return a;
        });
    }

    template <class Value>
    std::vector<Value> read_vector() {
        if (header_.rows != 1 && header_.cols != 1)
            in_.refuse(
                {"a vector has one column or one row, not ", header_.rows, " x ", header_.cols});
        return read_dense<Value>().values;
    }

private:
    /// Memory that no entry accounts for is capped, so that a few bytes cannot claim all there is.
    /// A sparse matrix's row also costs an element of every vector that is used with it.
    static constexpr std::size_t free_rows = 10'000'000;
    static constexpr std::size_t free_elements = 100'000'000;

    void require_entries_for(std::size_t count, std::string_view what,
                             std::size_t always_allowed) const {
        constexpr std::size_t per_entry = 16;
        if (count > always_allowed && (count - always_allowed) / per_entry > header_.entries)
            in_.refuse({count, " ", what, " are too many for ", header_.entries,
                        " entries; the limit is ", always_allowed, " plus ", per_entry,
                        " for each entry"});
    }

    template <class Read>
    auto guarded(Read read) -> decltype(read()) {
        try {
            return read();
        } catch (const std::bad_alloc&) {
            fail<out_of_memory>({"a ", header_.rows, " x ", header_.cols, " matrix of ",
                                 header_.entries, " entries does not fit in host memory"});
        }
    }

    template <class Value, class Index>
    host_csr<Value, Index> read_entries(duplicates rule) {
        require_sparse_shape<Index>();
        return guarded([&] {
            const auto triplets = read_triplets<Value, Index>();
            return rule == duplicates::sum ? assemble(header_.rows, header_.cols, triplets)
                                           : assemble_least(header_.rows, header_.cols, triplets,
                                                            rule == duplicates::least_magnitude);
        });
    }

    /// All that follows the entries. Returns b, which is empty if there is none.
    template <class Value>
    std::vector<Value> read_rest() {
        std::vector<Value> b;
        guarded([&] {
            if (header_.appends_b) b = read_appended_vector<Value>(in_, header_, header_.rows, "b");
            if (header_.appends_x)
                read_appended_vector<std::complex<double>>(in_, header_, header_.cols, "x");
        });
        if (in_.find_data())
            in_.refuse({"there is more than the ", header_.entries, " entries that line ",
                        header_.size_line, " promises"});
        return b;
    }

    template <class Value>
    Value mirrored(Value value) const {
        if constexpr (detail::is_complex<Value>)
            if (header_.mirror == symmetry::hermitian) return std::conj(value);
        if (header_.mirror != symmetry::skew) return value;
        if constexpr (std::integral<Value>)
            if (value == std::numeric_limits<Value>::min())
                in_.refuse({"the mirror image of ", value, " does not fit in the value type"});
        return -value;
    }

    /// Where an array's column j starts: only the lower triangle is stored under a symmetry.
    [[nodiscard]] std::size_t first_row_of(std::size_t j) const {
        return header_.mirror == symmetry::general ? 0
               : header_.mirror == symmetry::skew  ? j + 1
                                                   : j;
    }

    /// Every entry, with its mirror image right after it.
    template <class Value, class Index>
    std::vector<triplet<Value, Index>> read_triplets(bool keep_array_zeros = false) {
        if (is_complex() && !detail::is_complex<Value>)
            in_.refuse_line(1, {"the file holds complex values; read it as a complex type"});
        const bool has_mirror = header_.mirror != symmetry::general;
        std::vector<triplet<Value, Index>> triplets;
        if (header_.is_backed) triplets.reserve(header_.entries * (has_mirror ? 2 : 1));

        std::array<std::size_t, 2> first_line_in_triangle{};
        for (std::size_t n = 0, i = first_row_of(0), j = 0; n < header_.entries; ++n, ++i) {
            if (!in_.find_data())
                in_.refuse({"the input ends after ", n, " of its ", header_.entries, " entries"});
            if (!header_.is_array) {
                i = take_index(in_, header_.rows, "the row", header_.base);
                if (!header_.is_vector)
                    j = take_index(in_, header_.cols, "the column", header_.base);
            } else if (i == header_.rows) {
                i = first_row_of(++j);
            }
            const auto value = take_value<Value>(in_, header_.values);
            in_.end_line("the entry");
            if (header_.is_array && !keep_array_zeros && value == Value{}) continue;
            triplets.push_back({static_cast<Index>(i), static_cast<Index>(j), value});
            if (!has_mirror || i == j) continue;
            triplets.push_back({static_cast<Index>(j), static_cast<Index>(i), mirrored(value)});
            if (std::size_t& line = first_line_in_triangle[i < j ? 1 : 0]; line == 0)
                line = in_.line();
        }
        if (const auto [lower, upper] = first_line_in_triangle; lower != 0 && upper != 0)
            refuse_mirrored_pairs(triplets, std::max(lower, upper));
        return triplets;
    }

    /// Under a symmetry, a file that gives both (i, j) and (j, i) may mean their sum or one of
    /// them.
    template <class Value, class Index>
    SPARSECL_COLD void refuse_mirrored_pairs(const std::vector<triplet<Value, Index>>& triplets,
                                             std::size_t line) const {
        std::vector<triplet<Value, Index>> given;
        for (std::size_t k = 0; k < triplets.size(); ++k)
            if (triplets[k].row != triplets[k].column) {
                given.push_back({triplets[k].row, triplets[k].column, {}});
                ++k; // its mirror image
            }
        const host_csr<Value, Index> a = assemble(header_.rows, header_.cols, given);
        const Index* const columns = a.columns.data();
        const Index* const offsets = a.row_offsets.data();
        for (const auto& [i, j, zero] : given)
            if (std::binary_search(columns + offsets[j], columns + offsets[j + 1], i))
                in_.refuse_line(line,
                                {"the banner has a symmetry, yet both triangles are given, with (",
                                 i + 1, ", ", j + 1, ") and (", j + 1, ", ", i + 1,
                                 "); keep one triangle, or say general"});
    }

    line_reader in_;
    header header_;
};

} // namespace sparsecl::detail::matrix_market
