// The block Jacobi preconditioner: multiplies by the inverses of the matrix's diagonal blocks.
#pragma once

#include "../primitives/lists.hpp"
#include "preconditioner_base.hpp"

namespace sparsecl {
namespace detail {

class block_inverses {
public:
    static constexpr std::size_t largest_side = 64;

    block_inverses(const csr_pattern& /*a*/, std::size_t side, double weight)
        : side_(static_cast<cl_uint>(side)), weight_(weight) {
        if (side == 0 || side > largest_side)
            fail<invalid_argument>(
                {"block Jacobi takes blocks of 1 to ", largest_side, " rows, not ", side});
        require_weight(weight);
    }

    void load(const sparse_storage& a) {
        const context& ctx = a.pattern.owner();
        const std::size_t rows = a.pattern.rows;
        const row_reader reader = a.reader();
        program_ = reader.program(kernels::reciprocal)
                       .add(kernels::block_jacobi)
                       .define("LARGEST_SIDE", largest_side);
        inverses_ = buffer::recycled(ctx, a.values.type(), rows * side_);
        inverses_.set_to_zero();
        map(ctx, program_, "copy_blocks", rows, reader, side_, a.pattern.columns, inverses_);
        const buffer flags = buffer::scratch(ctx, a.pattern.index(), divide_up(rows, side_) + 1);
        map(ctx, program_, "invert_blocks", flags.size() - 1, rows, side_, inverses_, flags);
        if (const buffer failed = compact(flags); failed.size() != 0) {
            const std::size_t row = static_cast<std::size_t>(index_at(failed, 0)) * side_;
            throw pivot_error(join({"block Jacobi cannot invert the block that starts at row ", row,
                                    " (counted from 0): it is singular or not finite"}),
                              row);
        }
    }

    void apply(const strided& r, const strided& z) const {
        map(z.owner(), program_, "apply_blocks", z.size, side_,
            scalar::of(z.type().real_part(), weight_), inverses_, apart_from(r, z), z);
    }

private:
    cl_uint side_;
    double weight_;
    recipe program_;
    buffer inverses_;
};

} // namespace detail

/// M = the diagonal blocks / weight
template <floating_value Value, index_value Index = std::int32_t>
class block_jacobi : public detail::preconditioner_base<detail::block_inverses, Value, Index> {
public:
    /// Blocks have `block_rows` rows, up to 64, and the last what is left. Throws pivot_error for
    /// one that is singular. Waits.
    template <detail::format_of<Value, Index> A>
    block_jacobi(const A& a, std::size_t block_rows, double weight = 1)
        : block_jacobi::preconditioner_base(detail::storage_of(a), block_rows, weight) {}
};

template <detail::floating_format A>
block_jacobi(const A&, std::size_t, double = 1)
    -> block_jacobi<detail::value_of<A>, detail::index_of<A>>;

} // namespace sparsecl
