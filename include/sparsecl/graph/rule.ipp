// The bodies of rule.hpp.
#pragma once

#include "rule.hpp"

#include SPARSECL_KERNELS(graph/rules.cl)

namespace sparsecl::detail {

SPARSECL_BODY void rule::store(const strided& z) const {
    require_alike(x, operand::of(z));
    apart_from(z).run(checked({x.size}), z);
}

SPARSECL_BODY buffer rule::dense_result() const {
    buffer z = buffer::recycled(x.ctx, none.type(), x.size);
    store(strided::whole(z));
    return z;
}

SPARSECL_BODY sparse_data rule::sparse_result() const {
    require_index_holds(index, x.size, "elements");
    const domain walked = checked(result_domain());
    const buffer z = values_along(walked);
    run(walked, strided::whole(z));
    return vector_along(walked, none, z);
}

SPARSECL_BODY void rule::reduce(const monoid& sum, void* total) const {
    const domain walked = checked(result_domain());
    operator_writer writer = written();
    writer.add_monoid(sum);
    const buffer result = buffer::scratch(x.ctx, none.type(), 1);
    cl_mem arrivals = last_group_words(x.ctx);
    kernel_call call = start(writer, true, walked);
    call.pass(arrivals);
    call.pass(result);
    // All groups should run at once, though an operator may take twice the usual registers.
    call.enqueue(std::min(groups_for(x.ctx, divide_up(walked.size, in_flight(walked))),
                          tuning_of(x.ctx).max_groups / 2));
    result.read(0, result.bytes(), total);
}

SPARSECL_BODY std::optional<sparse_data>
rule::update(const operand& target, const std::optional<number>& unchanged) const {
    if (unchanged) require_index_holds(index, x.size, "elements");
    const entry_list* changing = what == kind::assign ? mask.bounds(index) : x.short_list();
    const entry_list* arriving = changing != nullptr ? changing : x.short_list();
    if (arriving == nullptr && only_removes()) arriving = target.short_list();
    domain walked = checked(changing != nullptr ? domain::of(*changing) : domain{x.size});
    const bool stays_listed = arriving != nullptr && target.sparse && !target.sparse->has_dense() &&
                              !dense_pays(*target.sparse, *arriving);
    if (stays_listed) walked = merged(*arriving, target.sparse->list());

    const buffer changes = unchanged ? values_along(walked) : buffer();
    if (!stays_listed) {
        const strided z = target.sparse ? target.sparse->dense_to_change() : target.plain.values;
        apart_from(z).run(walked, z, true, unchanged, changes);
        if (!unchanged) return {};
        return vector_along(walked, *unchanged, changes);
    }
    const buffer z = values_along(walked);
    run(walked, strided::whole(z), false, unchanged, changes);
    std::optional<sparse_data> changed;
    if (unchanged) changed = vector_along(walked, *unchanged, changes);
    sparse_data updated = vector_along(walked, none, z);
    updated.merged_entries = target.sparse->merged_entries;
    *target.sparse = std::move(updated);
    return changed;
}

SPARSECL_BODY bool rule::dense_pays(sparse_data& target, const entry_list& arriving) {
    const std::size_t quickly_filled = 32 * tuning_of(target.ctx).resident_items();
    const std::size_t room = target.ctx.device().max_buffer_bytes / target.fill.type().bytes;
    target.merged_entries += target.list().size() + arriving.size();
    return target.size <=
           std::min(room, quickly_filled + sparse_data::dense_share * target.merged_entries);
}

SPARSECL_BODY domain rule::merged(const entry_list& a, const entry_list& b) {
    if (a.indices.memory() == b.indices.memory()) return domain::of(a);
    const context& ctx = a.indices.owner();
    const type_tag type = a.indices.type();
    require_index_holds(type, a.size() + b.size(), "entries of two vectors");
    const buffer both = buffer::varying(ctx, type, a.size() + b.size());
    map(ctx, forms_program(a.values.type(), type), "merge_indices", both.size(), a.size(),
        a.indices, b.indices, both);
    return {both.size(), both, true};
}

SPARSECL_BODY domain rule::result_domain() const {
    if (!y) return x.own_domain();
    require_alike(x, *y);
    const entry_list* a = x.short_list();
    const entry_list* b = y->short_list();
    if (what == kind::unite) return a != nullptr && b != nullptr ? merged(*a, *b) : domain{x.size};
    const bool takes_x = b == nullptr || (a != nullptr && a->size() <= b->size());
    return takes_x ? x.own_domain() : y->own_domain();
}

SPARSECL_BODY domain rule::checked(const domain& walked) const {
    if (y) require_alike(x, *y);
    mask.require_fit(x.ctx, x.size);
    return walked;
}

SPARSECL_BODY rule rule::apart_from(const strided& z) const {
    rule safe = *this;
    safe.x = x.apart_from(z);
    if (y) safe.y = y->apart_from(z);
    if (mask.source) safe.mask.source = mask.source->apart_from(z);
    return safe;
}

SPARSECL_BODY buffer rule::values_along(const domain& walked) const {
    return (walked.indices ? buffer::varying : buffer::recycled)(x.ctx, none.type(), walked.size);
}

SPARSECL_BODY sparse_data rule::vector_along(const domain& walked, const number& fill,
                                             const buffer& values) const {
    if (!walked.indices) return {index, fill, values};
    const entry_list entries{*walked.indices, values};
    if (walked.is_merged) return sparse_data::without_repeats(x.size, fill, entries);
    return {x.size, fill, entries};
}

SPARSECL_BODY bool rule::is_plain(const domain& walked) const {
    return !walked.indices && !x.is_constant();
}

SPARSECL_BODY std::size_t rule::in_flight(const domain& walked) const {
    return is_plain(walked) && tuning_of(x.ctx).has_gpu_shapes() ? 4 : 1;
}

SPARSECL_BODY operator_writer rule::written() const {
    operator_writer writer(x.ctx, none.type());
    writer.declare("x", x.type());
    writer.pass("X_FILL", x.fill);
    writer.pass("Z_FILL", none);
    if (y) {
        writer.declare("y", y->type());
        writer.pass("Y_FILL", y->fill);
    }
    mask.declare(writer);
    const operator_kind shape = y                   ? operator_kind::binary
                                : what == kind::map ? operator_kind::unary
                                                    : operator_kind::select;
    if (op != nullptr) writer.add_operator(*op, shape, x.type());
    return writer;
}

SPARSECL_BODY kernel_call rule::start(const operator_writer& writer, bool is_reduction,
                                      const domain& walked) const {
    // A conversion launches kernels of its own, so all come first.
    const bound_operand first = x.along(walked);
    const std::optional<bound_operand> second = y ? std::optional(y->along(walked)) : std::nullopt;
    const std::optional<bound_operand> allowed = mask.along(walked);
    program_key program{{kernels::rules}, none.type(), index};
    program.define("RULE", static_cast<std::size_t>(what)).with(writer.code());
    program.define("WITH_LISTS", is_plain(walked) ? 0 : 1).define("IN_FLIGHT", in_flight(walked));
    const std::size_t pack = 16U / x.type().bytes;
    const bool is_packed = is_reduction && !y && in_flight(walked) > 1 &&
                           first.values.stride == 1 && first.values.offset % pack == 0;
    program.define("PACK_SIZE", is_packed ? pack : 1);
    kernel_call call(x.ctx, program, is_reduction ? "reduce_elements" : "map_elements");
    call.pass(walked.size);
    call.pass(walked.indices.value_or(buffer()));
    call.pass(first);
    call.pass(second);
    call.pass(allowed);
    return call;
}

SPARSECL_BODY void rule::run(const domain& walked, const strided& z, bool by_index,
                             const std::optional<number>& unchanged, const buffer& changes) const {
    operator_writer writer = written();
    if (unchanged) writer.pass("UNCHANGED", *unchanged);
    kernel_call call = start(writer, false, walked);
    call.pass(z);
    call.pass(static_cast<cl_uint>(by_index));
    call.pass(changes);
    call.enqueue(groups_for_each(
        x.ctx, std::max<std::size_t>(divide_up(walked.size, in_flight(walked)), 1)));
}

} // namespace sparsecl::detail
