// The bodies of block_jacobi.hpp.
#pragma once

#include "block_jacobi.hpp"

#include "../primitives/lists.hpp"
#include "../primitives/scan.hpp"
#include "preconditioner.hpp"

#include SPARSECL_KERNELS(preconditioners/block_jacobi.cl)

namespace sparsecl::detail {

class block_inverses final : public preconditioner {
public:
    static constexpr std::size_t largest_side = 64;

    block_inverses(const sparse_storage& a, std::size_t side, double weight)
        : preconditioner(a), side_(static_cast<cl_uint>(side)), weight_(weight) {
        if (side == 0 || side > largest_side)
            fail<invalid_argument>(
                {"block Jacobi takes blocks of 1 to ", largest_side, " rows, not ", side});
        require_weight(weight);
    }

    void load(const sparse_storage& a) override {
        const context& ctx = a.pattern.owner();
        const std::size_t rows = a.pattern.rows;
        const row_reader reader = a.reader();
        program_ = reader.program(kernels::block_jacobi).define("LARGEST_SIDE", largest_side);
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

private:
    [[nodiscard]] std::shared_ptr<preconditioner> copy() const override {
        return new_shared<block_inverses>(*this);
    }

    void solve(const strided& r, const strided& z) const override {
        map(z.owner(), program_, "apply_blocks", z.size, side_,
            scalar::of(z.type().real_part(), weight_), inverses_, apart_from(r, z), z);
    }

    cl_uint side_;
    double weight_;
    program_key program_;
    buffer inverses_;
};

SPARSECL_BODY operator_ptr make_block_jacobi(const sparse_storage& a, std::size_t side,
                                             double weight) {
    return set_up<block_inverses>(a, side, weight);
}

} // namespace sparsecl::detail
