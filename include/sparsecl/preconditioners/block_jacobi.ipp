// The bodies of block_jacobi.hpp.
#pragma once

#include "../host/validation.hpp"
#include "block_jacobi.hpp"

#include "../primitives/lists.hpp"
#include "../primitives/scan.hpp"
#include "preconditioner.hpp"

#include SPARSECL_KERNELS(preconditioners/block_jacobi.cl)

namespace sparsecl::detail {

inline constexpr std::size_t largest_side = 64;

SPARSECL_BODY buffer inverse_blocks(const sparse_storage& a, std::size_t side,
                                    std::string_view who) {
    if (side == 0 || side > largest_side)
        fail<invalid_argument>({who, " takes blocks of 1 to ", largest_side, " rows, not ", side});
    const context& ctx = a.pattern.owner();
    const std::size_t rows = a.pattern.rows;
    const row_reader reader = a.reader();
    const program_key program =
        reader.program(kernels::block_jacobi).define("LARGEST_SIDE", largest_side);
    buffer inverses = buffer::recycled(ctx, a.values.type(), rows * side);
    inverses.set_to_zero();
    map(ctx, program, "copy_blocks", rows, reader, static_cast<cl_uint>(side), inverses);
    const buffer flags = buffer::scratch(ctx, a.pattern.index(), divide_up(rows, side) + 1);
    map(ctx, program, "invert_blocks", flags.size() - 1, rows, static_cast<cl_uint>(side), inverses,
        flags);
    if (const buffer failed = compact(flags); failed.size() != 0) {
        const std::size_t row = static_cast<std::size_t>(index_at(failed, 0)) * side;
        throw pivot_error(join({who, " cannot invert the block that starts at row ", row,
                                " (counted from 0): it is singular or not finite"}),
                          row);
    }
    return inverses;
}

SPARSECL_BODY void apply_blocks(const buffer& inverses, std::size_t side, double weight,
                                const dense_block& r, const dense_block& z) {
    const type_tag index =
        z.rows > largest_index<std::int32_t> ? tag_of<std::int64_t> : tag_of<std::int32_t>;
    program_key program = block_program(kernels::apply_blocks, z);
    program.index = index;
    map(z.owner(), program, "apply_blocks", z.elements(), static_cast<cl_uint>(side),
        scalar::of(z.type().real_part(), weight), inverses, elements_of(r), elements_of(z));
}

class block_inverses final : public preconditioner {
public:
    block_inverses(const sparse_storage& a, std::size_t side, double weight)
        : preconditioner(a), side_(side), weight_(weight) {
        require_weight(weight);
    }

    void load(const sparse_storage& a) override {
        inverses_ = inverse_blocks(a, side_, "block Jacobi");
    }

private:
    [[nodiscard]] std::shared_ptr<preconditioner> copy() const override {
        return new_shared<block_inverses>(*this);
    }

    void solve(const dense_block& r, const dense_block& z) const override {
        apply_blocks(inverses_, side_, weight_, r, z);
    }

    std::size_t side_;
    double weight_;

    buffer inverses_;
};

SPARSECL_BODY operator_ptr make_block_jacobi(const sparse_storage& a, std::size_t side,
                                             double weight) {
    return set_up<block_inverses>(a, side, weight);
}

} // namespace sparsecl::detail
