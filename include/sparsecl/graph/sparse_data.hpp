// The untyped inside of a sparse vector: its two forms, and the ways between them.
#pragma once

#include "../opencl/buffer.hpp"
#include "../opencl/program_key.hpp"
#include "number.hpp"

#include <optional>

namespace sparsecl::detail {

/// Never changes, so vectors share it. The indices are sorted.
struct entry_list {
    buffer indices;
    buffer values;

    [[nodiscard]] std::size_t size() const { return indices.size(); }
};

program_key forms_program(type_tag value, type_tag index);

/// How many of some values differ from a fill value, and where they will go in a list.
class census {
public:
    /// Waits.
    census(const strided& values, const number& fill, type_tag index);

    /// Without `indices`, the values are a dense form.
    [[nodiscard]] entry_list list(const buffer& indices = {}) const;

    std::size_t count = 0;

private:
    strided values_;
    scalar fill_;
    program_key program_;
    std::size_t groups_ = 0;
    std::size_t run_ = 0;
    buffer places_;
};

/// At least one form is valid. In either, a value that equals `fill` is no entry. So most
/// operations need not wait to learn how many entries they made.
class sparse_data {
public:
    /// A list this long beside the size is no quicker than the dense form.
    static constexpr std::size_t dense_share = 8;

    sparse_data(std::size_t elements, const number& fill_value, entry_list entries)
        : ctx(entries.indices.owner()), size(elements), index(entries.indices.type()),
          fill(fill_value), list_(std::move(entries)) {}
    sparse_data(type_tag index_type, const number& fill_value, const buffer& elements)
        : ctx(elements.owner()), size(elements.size()), index(index_type), fill(fill_value),
          dense_(elements) {}

    /// From a list that holds no fill value.
    static sparse_data tidy(std::size_t size, const number& fill, const entry_list& entries);
    /// From a list that repeats indices, all but one of each with the fill value. Waits.
    static sparse_data without_repeats(std::size_t size, const number& fill,
                                       const entry_list& entries);

    [[nodiscard]] sparse_data clone() const;

    [[nodiscard]] bool has_dense() const { return dense_.has_value(); }
    /// The list if it is valid, and the better form to walk along. Else null.
    [[nodiscard]] const entry_list* short_list() const;
    [[nodiscard]] bool is_listed_as(const buffer& indices) const;

    /// Waits the first time.
    std::size_t count();
    /// Waits only if the list does not tell.
    bool has_few_entries();

    /// Waits unless it is valid.
    const entry_list& list() { return list_ ? *list_ : tidy_list(); }
    /// Without fill values. May wait.
    const entry_list& tidy_list();

    const buffer& dense();
    strided dense_to_change();

    context ctx;
    std::size_t size;
    type_tag index;
    number fill;
    /// How many entries its updates have gone through, as a list.
    std::size_t merged_entries = 0;

private:
    std::optional<entry_list> list_;
    std::optional<buffer> dense_;
    /// Once it is known, the list holds no fill value.
    std::optional<std::size_t> count_;
    /// Of the dense form.
    std::optional<census> census_;
};

} // namespace sparsecl::detail

#ifndef SPARSECL_COMPILED
#include "sparse_data.ipp"
#endif
