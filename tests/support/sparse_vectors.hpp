// Sparse vectors in each of their forms, beside the plain elements that they stand for.
#pragma once

#include "products.hpp"
#include "values.hpp"

namespace test {

enum class form { list, dense, both, list_with_fill };
inline constexpr std::array all_forms{form::list, form::dense, form::both, form::list_with_fill};

/// About one in `spacing` of the elements is a small number, and the others are `fill`.
template <class Value>
std::vector<Value> sprinkled(std::size_t size, std::size_t spacing, Value fill, std::size_t seed) {
    random random(seed);
    std::vector<Value> elements = random.values<Value>(size);
    for (Value& element : elements)
        if (random.below(spacing) != 0) element = fill;
    return elements;
}

/// With `every`, each element at a multiple of it is listed even if it is no entry.
template <class Index, class Value>
scl::host_sparse_vector<Value, Index> listed(const std::vector<Value>& elements, Value fill,
                                             std::size_t every = 0) {
    scl::host_sparse_vector<Value, Index> x{elements.size(), {}, {}, fill};
    for (std::size_t i = 0; i < elements.size(); ++i) {
        if (elements[i] == fill && (every == 0 || i % every != 0)) continue;
        x.indices.push_back(static_cast<Index>(i));
        x.values.push_back(elements[i]);
    }
    return x;
}

template <class Index, class Value>
scl::sparse_vector<Value, Index> in_form(form kept, const std::vector<Value>& elements,
                                         Value fill) {
    if (kept == form::dense)
        return scl::sparse_vector<Value, Index>(scl::vector(context(), elements), fill);
    scl::sparse_vector x(context(),
                         listed<Index>(elements, fill, kept == form::list_with_fill ? 13 : 0));
    if (kept == form::both) (void)x.to_dense();
    return x;
}

template <class Value, class Index>
void check_elements(const scl::sparse_vector<Value, Index>& x, const std::vector<Value>& elements,
                    std::type_identity_t<Value> fill) {
    CHECK(difference(x.clone().to_dense().to_host(), elements) == "");
    const auto expected = listed<Index>(elements, fill);
    CHECK(x.nnz() == expected.indices.size());
    CHECK((x.to_host() == expected));
}

/// The elements rule(0), rule(1), ...
template <class Rule>
auto tabulated(std::size_t size, Rule rule) {
    std::vector<decltype(rule(size))> elements(size);
    for (std::size_t i = 0; i < size; ++i) elements[i] = rule(i);
    return elements;
}

/// Calls visit(row, column, value).
template <class Value, class Index, class Visit>
void for_each_entry(const scl::host_csr<Value, Index>& a, Visit visit) {
    for (std::size_t i = 0, k = 0; i < a.rows; ++i)
        for (; k < static_cast<std::size_t>(a.row_offsets[i + 1]); ++k)
            visit(i, static_cast<std::size_t>(a.columns[k]), a.values[k]);
}

} // namespace test
