// The bodies of sparse_data.hpp.
#pragma once

#include "sparse_data.hpp"

#include "../dense/strided_operations.hpp"
#include "../primitives/scan.hpp"

#include SPARSECL_KERNELS(graph/forms.cl)

namespace sparsecl::detail {

SPARSECL_BODY program_key forms_program(type_tag value, type_tag index) {
    return {{kernels::forms}, value, index};
}

SPARSECL_BODY census::census(const strided& values, const number& fill, type_tag index)
    : values_(values), fill_(fill.bits()), program_(forms_program(values.type(), index).apart()) {
    const context& ctx = values.owner();
    const device_tuning& tuning = tuning_of(ctx);
    const std::size_t sub_groups = program_.group_size_on(tuning) / tuning.lanes;
    const std::size_t items = divide_up(values.size, tuning.has_gpu_shapes() ? 4 : 1);
    groups_ = program_.groups_on(tuning, groups_for(ctx, items) * tuning.group_size);
    run_ = round_up(divide_up(values.size, groups_ * sub_groups), tuning.lanes);
    places_ = buffer::varying(ctx, index, groups_ * sub_groups + 1);
    if (values.size == 0) return;
    launch(ctx, program_, "count_entries", groups_, values.size, run_, values, fill_, places_);
    count = scan_to_total(places_);
}

SPARSECL_BODY entry_list census::list(const buffer& indices) const {
    const context& ctx = values_.owner();
    entry_list made{buffer::varying(ctx, program_.index, count),
                    buffer::varying(ctx, program_.value, count)};
    launch(ctx, program_, "list_entries", count != 0 ? groups_ : 0, values_.size, run_, values_,
           fill_, places_, indices, made.indices, made.values);
    return made;
}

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
    const program_key program = forms_program(fill.type(), index).apart();
    launch(ctx, program, "list_few_entries", program.groups_on(tuning_of(ctx), values.size),
           values.size, values, fill.bits(), total, entries.indices, made.indices, made.values);
    const std::size_t count = total.to_host<std::size_t>().front();
    made.indices.shorten(count);
    made.values.shorten(count);
    return made;
}

SPARSECL_BODY sparse_data sparse_data::tidy(std::size_t size, const number& fill,
                                            const entry_list& entries) {
    sparse_data data(size, fill, entries);
    data.count_ = entries.size();
    return data;
}

SPARSECL_BODY sparse_data sparse_data::without_repeats(std::size_t size, const number& fill,
                                                       const entry_list& entries) {
    return tidy(size, fill, without_fill(entries, fill));
}

SPARSECL_BODY sparse_data sparse_data::clone() const {
    sparse_data copy = *this;
    copy.census_.reset();
    if (dense_) copy.dense_ = dense_->recycled_clone();
    return copy;
}

SPARSECL_BODY const entry_list* sparse_data::short_list() const {
    return list_ && (!dense_ || list_->size() <= size / dense_share) ? &*list_ : nullptr;
}

SPARSECL_BODY bool sparse_data::is_listed_as(const buffer& indices) const {
    return list_ && list_->indices.memory() == indices.memory();
}

SPARSECL_BODY std::size_t sparse_data::count() {
    if (count_) return *count_;
    if (!list_) return count_.emplace(census_.emplace(strided::whole(dense()), fill, index).count);
    list_ = without_fill(*list_, fill);
    return count_.emplace(list_->size());
}

SPARSECL_BODY bool sparse_data::has_few_entries() {
    return (list_ && list_->size() <= size / dense_share) || count() <= size / dense_share;
}

SPARSECL_BODY const entry_list& sparse_data::tidy_list() {
    count();
    if (list_) return *list_;
    if (!census_) census_.emplace(strided::whole(dense()), fill, index);
    return list_.emplace(census_->list());
}

SPARSECL_BODY const buffer& sparse_data::dense() {
    if (dense_) return *dense_;
    const entry_list& entries = list();
    const buffer elements = buffer::recycled(ctx, fill.type(), size);
    fill_range(strided::whole(elements), fill.bits());
    map(ctx, forms_program(fill.type(), index), "spread_entries", entries.size(), entries.indices,
        entries.values, elements);
    return dense_.emplace(elements);
}

SPARSECL_BODY strided sparse_data::dense_to_change() {
    strided elements = strided::whole(dense());
    list_.reset();
    census_.reset();
    count_.reset();
    return elements;
}

} // namespace sparsecl::detail
