// The bodies of vector_product.hpp.
#pragma once

#include "vector_product.hpp"

#include "../formats/row_pieces.hpp"
#include "../optimize/pattern_product.hpp"
#include "../primitives/scan.hpp"
#include "indexing.hpp"
#include "written_semiring.hpp"

#include <bit>

#include SPARSECL_KERNELS(graph/push.cl)
#include SPARSECL_KERNELS(graph/wanted_rows.cl)

namespace sparsecl::detail {

SPARSECL_BODY vector_product::vector_product(const semiring& ring, bool x_goes_first, oriented a,
                                             operand x, mask_data mask)
    : ring_(&ring), a_(a), x_(std::move(x)), mask_(std::move(mask)),
      reads_values_(operator_writer::reads_values(ring, x_goes_first)),
      reads_x_(x_.sparse || operator_writer::reads_values(ring, !x_goes_first)) {
    require_same_context(a.owner(), x_.ctx);
    if (x_.size != a.cols())
        fail<dimension_error>({"the vector has ", x_.size, " elements, and the matrix ", a.cols(),
                               x_goes_first ? " rows" : " columns"});
    mask_.require_fit(x_.ctx, a.rows());
    if (reads_values_ && a.stored->values.type() != x_.type())
        fail<invalid_argument>({"the operator ", excerpt(access::inside(ring.multiply).name),
                                " uses the matrix's values, which have another type than the "
                                "vector's; convert one of them with map()"});
    writer_ = written_semiring::of(x_.ctx, x_.type(), ring, x_goes_first);
    if (!x_.sparse) return;
    const auto with_fill = new_shared<operator_writer>(*writer_);
    with_fill->pass("X_FILL", x_.fill);
    writer_ = with_fill;
}

SPARSECL_BODY void vector_product::pull(const strided& y) const {
    require_same_context(x_.ctx, y.owner());
    if (y.size != a_.rows())
        fail<dimension_error>({"the product has ", a_.rows(), " elements, and y ", y.size});
    if (y.size == 0) return;
    const product operands{scalar::of(y.type(), 1), apart_from(x_.along({x_.size}).values, y),
                           scalar::of(y.type(), 0), y, writer_->code()};
    // Skipping is slower where little is skipped, and nothing is known about a dense x.
    if (mask_.source || (terminal_of(ring_->add) && x_.sparse)) return pull_wanted_rows(operands);
    pull_all_rows(operands);
}

SPARSECL_BODY sparse_data vector_product::result(direction way) const {
    if (way == direction::push || (way == direction::automatic && x_.sparse->has_few_entries()))
        if (std::optional<sparse_data> y = push(way == direction::push ? SIZE_MAX : most_pushed()))
            return *std::move(y);
    const buffer y = buffer::recycled(x_.ctx, x_.type(), a_.rows());
    pull(strided::whole(y));
    return {index(), identity(), y};
}

SPARSECL_BODY std::size_t vector_product::most_pushed() const {
    return (a_.nnz() + a_.rows()) / (terminal_of(ring_->add) ? 64 : 16);
}

SPARSECL_BODY void vector_product::pull_all_rows(const product& operands) const {
    if (reads_values_) return a_.storage().multiply(operands);
    pattern_product::multiply(a_.pattern(), operands, reads_x_);
}

SPARSECL_BODY std::size_t vector_product::lanes_per_row(const pattern_outline& pattern) const {
    // In a graph with hubs, most rows end early if any do. A lane each then wastes the least.
    const std::size_t mean = pattern.nnz() / pattern.rows;
    if (terminal_of(ring_->add) && cached_longest_row(pattern) > 16 * mean) return 1;
    return std::clamp<std::size_t>(std::bit_floor(mean / 4), 1,
                                   std::min<std::size_t>(tuning_of(x_.ctx).lanes, 8));
}

SPARSECL_BODY void vector_product::pull_wanted_rows(product operands) const {
    const row_reader rows = a_.reader(reads_values_);
    operator_writer writer = *writer_;
    mask_data mask = mask_;
    if (mask.source) { // it is read after y has been written
        strided& allowed = mask.source->plain.values;
        allowed = apart_from(allowed, operands.y);
    }
    mask.declare(writer);
    operands.semiring = writer.code();
    const device_tuning& tuning = tuning_of(x_.ctx);
    program_key program = product_program(operands, nullptr, index());
    program.add(rows.file).add(kernels::wanted_rows).apart();
    const std::size_t lanes = lanes_per_row(rows.pattern);
    program.define("WITH_LISTS", 0).define("LANES_PER_ROW", lanes);
    const row_pieces& pieces = sub_group_pieces_of(rows.pattern);
    const std::optional<bound_operand> allowed = mask.along({a_.rows()});
    const buffer parts = buffer::scratch(x_.ctx, x_.type(), pieces.count());
    launch(x_.ctx, program, "wanted_rows",
           tuning.has_gpu_shapes() ? program.groups_on(tuning, a_.rows() * lanes)
                                   : tuning.groups_for(a_.rows() + a_.nnz()),
           rows, pieces.limit, allowed, operands);
    launch(x_.ctx, program, "wanted_pieces",
           program.groups_on(tuning, pieces.count() * tuning.lanes), rows, pieces, parts, allowed,
           operands);
    launch(x_.ctx, program, "join_pieces", program.groups_on(tuning, pieces.count()),
           pieces.count(), pieces, parts, operands.adding());
}

SPARSECL_BODY std::optional<sparse_data> vector_product::push(std::size_t most) const {
    const context& ctx = x_.ctx;
    const entry_list x = x_.sparse->list();
    const row_reader rows = a_.turned().reader(reads_values_);
    program_key program{{rows.file, kernels::push}, x_.type(), index()};
    program.with(writer_->code());

    // While the products are few, room for the longest row each saves counting them, and a
    // wait.
    const std::size_t width = cached_longest_row(rows.pattern);
    std::size_t products = saturating_product(x.size(), width);
    buffer starts;
    if (products > std::min(most, few_keys(ctx))) {
        starts = buffer::varying(ctx, index(), x.size() + 1);
        map(ctx, program, "count_products", x.size(), rows.pattern.row_offsets, x.indices, x.values,
            starts);
        products = scan_to_total(starts);
    }
    if (products > most) return {};

    const buffer targets = buffer::varying(ctx, index(), products);
    const buffer terms = buffer::varying(ctx, x_.type(), products);
    map(ctx, program, "list_products", products, rows, x.size(), x.indices, x.values, starts, width,
        targets, terms);
    return sum_by_key(ring_->add, targets, terms, a_.rows(), x.size(), mask_);
}

} // namespace sparsecl::detail
