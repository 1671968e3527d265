// The list of formats that the generic tests drive, with what the manual promises of each.
#pragma once

#include "catch.hpp"
#include "device.hpp"
#include "values.hpp"

#include <sparsecl/optimize/hot_storage.hpp>
#include <sparsecl/optimize/sliced_storage.hpp>
#include <sparsecl/optimize/sorted_storage.hpp>
#include <sparsecl/sparsecl.hpp>

#include <map>
#include <set>

namespace test {

using lengths = std::vector<std::size_t>;

/// How a format pads and fills, from which its refusals and its stored entries follow.
struct format_rules {
    std::string name;
    /// The rows of cells that are padded to one width. 0 if there is no padding.
    std::size_t padded_together = 0;
    std::size_t side = 1;
    bool adds_diagonal = false;
    bool caches_x = false;
};

inline constexpr std::size_t all_rows = SIZE_MAX;

/// The layouts that optimize() keeps for large matrices.
template <class Value, class Index>
auto in_slices(const scl::csr_matrix<Value, Index>& a) {
    using namespace scl::detail;
    return access::wrap<scl::optimized_matrix<Value, Index>>(
        sliced_storage::of(storage_of(a).arrays(), slice_plan(storage_of(a).csr())));
}
template <class Value, class Index>
auto with_hot_columns(const scl::csr_matrix<Value, Index>& a) {
    using namespace scl::detail;
    return access::wrap<scl::optimized_matrix<Value, Index>>(
        convert<hot_storage>(storage_of(a).arrays(), hot_plan(storage_of(a).csr(), tag_of<Value>)));
}
template <class Value, class Index>
auto with_sorted_rows(const scl::csr_matrix<Value, Index>& a) {
    using namespace scl::detail;
    const csr_arrays from = storage_of(a).arrays();
    return access::wrap<scl::optimized_matrix<Value, Index>>(
        std::make_shared<sorted_storage>(from, row_order(from.pattern), fastest_by_model));
}

/// Calls visit(rules, make), where make() converts `a`.
template <class Value, class Index, class Visit>
void for_each_format(const scl::csr_matrix<Value, Index>& a, Visit visit) {
    const auto each = [&]<class Matrix>(const format_rules& rules, std::function<Matrix()> make) {
        INFO(rules.name << ", " << a.rows() << " x " << a.cols() << " with " << a.nnz());
        visit(rules, make);
    };
    using std::function;
    each({"csr"}, function([&] { return a.clone(); }));
    each({"coo"}, function([&] { return scl::coo_matrix(a); }));
    each({"ell", all_rows}, function([&] { return scl::ell_matrix(a); }));
    each({"hyb"}, function([&] { return scl::hyb_matrix(a); }));
    each({.name = "mcsr", .adds_diagonal = true}, function([&] { return scl::mcsr_matrix(a); }));
    each({"unsorted sell", 32}, function([&] { return scl::sell_matrix(a, 32, 1); }));
    each({"sorted sell"}, function([&] { return scl::sell_matrix(a, 4, 20); }));
    each({"bsr", 0, 3}, function([&] { return scl::bsr_matrix(a, 3); }));
    each({"block ell", all_rows, 2}, function([&] { return scl::block_ell_matrix(a, 2); }));
    each({.name = "cached ell", .caches_x = true},
         function([&] { return scl::cached_ell_matrix(a); }));
    each({"optimized"}, function([&] { return scl::optimize(a); }));
    each({"hot columns"}, function([&] { return with_hot_columns(a); }));
    if (a.nnz() != 0) each({"sorted rows"}, function([&] { return with_sorted_rows(a); }));
    if (tuning().has_gpu_shapes()) each({"slices"}, function([&] { return in_slices(a); }));
}

/// The same for a matrix that every format holds: calls visit(rules, converted).
template <class Value, class Index, class Visit>
void in_each_format(const scl::host_csr<Value, Index>& host, Visit visit) {
    for_each_format(scl::csr_matrix(context(), host), [&](const format_rules& rules, auto& make) {
        if (rules.adds_diagonal && host.rows != host.cols) return;
        auto converted = make();
        visit(rules, converted);
    });
}

template <class Value, class Index>
std::span<const Index> columns_of(const scl::host_csr<Value, Index>& a, std::size_t row) {
    return {a.columns.begin() + a.row_offsets[row], a.columns.begin() + a.row_offsets[row + 1]};
}

/// `a` with the zeros that the format adds.
template <class Value, class Index>
scl::host_csr<Value, Index> as_stored(const scl::host_csr<Value, Index>& a,
                                      const format_rules& rules) {
    if (rules.side == 1 && !rules.adds_diagonal) return a;
    scl::host_csr<Value, Index> stored{a.rows, a.cols, {0}, {}, {}};
    for (std::size_t top = 0, k = 0; top < a.rows; top += rules.side) {
        const std::size_t bottom = std::min(top + rules.side, a.rows);
        std::set<std::size_t> cells;
        if (rules.adds_diagonal) cells.insert(top);
        for (std::size_t row = top; row < bottom; ++row)
            for (const Index j : columns_of(a, row))
                cells.insert(static_cast<std::size_t>(j) / rules.side);
        for (std::size_t row = top; row < bottom; ++row) {
            for (const std::size_t cell : cells)
                for (auto j = cell * rules.side; j < std::min((cell + 1) * rules.side, a.cols);
                     ++j) {
                    stored.columns.push_back(static_cast<Index>(j));
                    const bool is_given = k < static_cast<std::size_t>(a.row_offsets[row + 1]) &&
                                          a.columns[k] == stored.columns.back();
                    stored.values.push_back(is_given ? a.values[k++] : Value{});
                }
            stored.row_offsets.push_back(static_cast<Index>(stored.nnz()));
        }
    }
    return stored;
}

/// Mostly short rows, with runs of empty ones and some of any length up to `longest`.
inline lengths skewed(std::size_t rows, std::size_t longest, std::size_t seed) {
    random random(seed);
    lengths all{longest};
    while (all.size() < rows) {
        const std::size_t kind = random.below(40);
        if (kind == 0)
            all.resize(all.size() + random.below(rows / 4 + 1));
        else if (kind < 4)
            all.push_back((random.below(longest) + 1) >> random.below(6));
        else
            all.push_back(random.below(6));
    }
    std::rotate(all.begin(), all.begin() + static_cast<std::ptrdiff_t>(seed % 3), all.end());
    return all;
}

/// A small square matrix with empty rows and rows of all lengths.
template <class Value, class Index = std::int32_t>
scl::host_csr<Value, Index> uneven(std::size_t n, std::size_t seed = 1) {
    lengths rows = skewed(n, n - 2, seed);
    rows.resize(n);
    return random(seed).matrix<Value, Index>(rows, n);
}

} // namespace test
