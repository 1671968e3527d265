// The untyped inside of a sparse vector: its two forms, and the ways between them.
#pragma once

#include "../dense/strided_operations.hpp"
#include "../primitives/scan.hpp"
#include "number.hpp"

#include <optional>

namespace sparsecl::detail {

/// Never changes, so vectors share it. The indices are sorted.
struct entry_list {
    buffer indices;
    buffer values;

    [[nodiscard]] std::size_t size() const { return indices.size(); }
};

inline recipe forms_program(type_tag value, type_tag index) {
    return {{kernels::csr, kernels::forms}, value, index};
}

/// How many of some values differ from a fill value, and where they will go in a list.
class census {
public:
    /// Waits.
    SPARSECL_NOINLINE census(const strided& values, const number& fill, type_tag index)
        : values_(values), fill_(fill.bits()), program_(forms_program(values.type(), index)) {
        const context& ctx = values.owner();
        const device_profile& profile = profile_of(ctx);
        const std::size_t teams = profile.group_size / profile.lanes;
        groups_ = groups_for(ctx, divide_up(values.size, teams > 1 ? 4 : 1));
        run_ = round_up(divide_up(values.size, groups_ * teams), profile.lanes);
        places_ = buffer::varying(ctx, index, groups_ * teams + 1);
        if (values.size == 0) return;
        launch(ctx, program_, "count_entries", groups_, values.size, run_, values, fill_, places_);
        count = scan_to_total(places_);
    }

    /// Without `indices`, the values are a dense form.
    SPARSECL_NOINLINE [[nodiscard]] entry_list list(const buffer& indices = {}) const {
        const context& ctx = values_.owner();
        entry_list made{buffer::varying(ctx, program_.index, count),
                        buffer::varying(ctx, program_.value, count)};
        launch(ctx, program_, "list_entries", count != 0 ? groups_ : 0, values_.size, run_, values_,
               fill_, places_, indices, made.indices, made.values);
        return made;
    }

    std::size_t count = 0;

private:
    strided values_;
    scalar fill_;
    recipe program_;
    std::size_t groups_ = 0;
    std::size_t run_ = 0;
    buffer places_;
};

/// Waits.
SPARSECL_NOINLINE inline entry_list without_fill(const entry_list& entries, const number& fill) {
    const context& ctx = entries.indices.owner();
    const type_tag index = entries.indices.type();
    const strided values = strided::whole(entries.values);
    if (values.size == 0 || values.size > few_keys(ctx))
        return census(values, fill, index).list(entries.indices);
    entry_list made{buffer::varying(ctx, index, values.size),
                    buffer::varying(ctx, fill.type(), values.size)};
    const buffer total = buffer::scratch(ctx, tag_of<std::int64_t>, 1);
    launch(ctx, forms_program(fill.type(), index), "list_few_entries",
           divide_up(values.size, profile_of(ctx).group_size), values.size, values, fill.bits(),
           total, entries.indices, made.indices, made.values);
    const std::size_t count = total.to_host<std::size_t>().front();
    made.indices.shorten(count);
    made.values.shorten(count);
    return made;
}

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
    static sparse_data tidy(std::size_t size, const number& fill, const entry_list& entries) {
        sparse_data data(size, fill, entries);
        data.count_ = entries.size();
        return data;
    }
    /// From a list that repeats indices, all but one of each with the fill value. Waits.
    static sparse_data without_repeats(std::size_t size, const number& fill,
                                       const entry_list& entries) {
        return tidy(size, fill, without_fill(entries, fill));
    }

    [[nodiscard]] sparse_data clone() const {
        sparse_data copy = *this;
        copy.census_.reset();
        if (dense_) copy.dense_ = dense_->recycled_clone();
        return copy;
    }

    [[nodiscard]] bool has_dense() const { return dense_.has_value(); }
    /// The list if it is valid, and the better form to walk along. Else null.
    [[nodiscard]] const entry_list* short_list() const {
        return list_ && (!dense_ || list_->size() <= size / dense_share) ? &*list_ : nullptr;
    }
    [[nodiscard]] bool is_listed_as(const buffer& indices) const {
        return list_ && list_->indices.memory() == indices.memory();
    }

    /// Waits the first time.
    std::size_t count() {
        if (count_) return *count_;
        if (!list_)
            return count_.emplace(census_.emplace(strided::whole(dense()), fill, index).count);
        list_ = without_fill(*list_, fill);
        return count_.emplace(list_->size());
    }
    /// Waits only if the list does not tell.
    bool has_few_entries() {
        return (list_ && list_->size() <= size / dense_share) || count() <= size / dense_share;
    }

    /// Waits unless it is valid.
    const entry_list& list() { return list_ ? *list_ : tidy_list(); }
    /// Without fill values. May wait.
    SPARSECL_NOINLINE const entry_list& tidy_list() {
        count();
        if (list_) return *list_;
        if (!census_) census_.emplace(strided::whole(dense()), fill, index);
        return list_.emplace(census_->list());
    }

    SPARSECL_NOINLINE const buffer& dense() {
        if (dense_) return *dense_;
        const entry_list& entries = list();
        const buffer elements = buffer::recycled(ctx, fill.type(), size);
        fill_range(strided::whole(elements), fill.bits());
        map(ctx, forms_program(fill.type(), index), "spread_entries", entries.size(),
            entries.indices, entries.values, elements);
        return dense_.emplace(elements);
    }
    strided dense_to_change() {
        strided elements = strided::whole(dense());
        list_.reset();
        census_.reset();
        count_.reset();
        return elements;
    }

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
