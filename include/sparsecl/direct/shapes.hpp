// The programs of a factorisation, in the shapes that suit its device.
#pragma once

#include "../opencl/context.hpp"
#include "../opencl/program_key.hpp"
#include "assembly_tree.hpp"
#include "options.hpp"

#include SPARSECL_KERNELS(direct/assemble.cl)
#include SPARSECL_KERNELS(direct/pivot_block.cl)
#include SPARSECL_KERNELS(direct/sweeps.cl)
#include SPARSECL_KERNELS(direct/update.cl)

namespace sparsecl::detail {

struct factor_kind {
    /// Not `automatic`.
    direct_method method = direct_method::lu;
    /// Whether the mirror of a value is its conjugate. A real symmetric matrix counts too.
    bool is_hermitian = false;
    /// Those of the matrix, and those of the factors.
    type_tag value;
    type_tag stored;

    [[nodiscard]] std::size_t sides() const { return method == direct_method::lu ? 2 : 1; }
    [[nodiscard]] std::string_view name() const {
        return direct_method_names[static_cast<std::size_t>(method)];
    }
    bool operator==(const factor_kind&) const = default;
};

class direct_shapes {
public:
    direct_shapes(const context& ctx, const factor_kind& what)
        : kind(what), tuning(tuning_of(ctx)) {
        const std::size_t bytes = kind.stored.bytes;
        constexpr std::size_t spare = 512; // for the kernels' small arrays
        while ((kind.sides() + 1) * block * block * bytes + spare > tuning.local_memory) block /= 2;

        tile_rows = tuning.small_group() >= 64 ? 64 : 32;
        tile_columns = tuning.small_group() >= 128 ? 64 : 32;
        task_rows = std::max<std::size_t>(tuning.lanes, 32);
    }

    factor_kind kind;
    device_tuning tuning;
    /// The pivots that one step eliminates, and so those among which it chooses.
    std::size_t block = 32;
    /// What a group of kernels/direct/tile.cl computes.
    std::size_t tile_rows;
    std::size_t tile_columns;
    /// Of a panel, for a task of a solve.
    std::size_t task_rows;
    static constexpr std::size_t task_columns = 4;

    [[nodiscard]] program_key assembly() const { return in_full(kernels::direct_assemble); }

    [[nodiscard]] program_key pivot_block() const {
        return program(kernels::direct_pivot_block, kind.stored)
            .define("IS_DEFINITE", kind.method == direct_method::cholesky);
    }

    /// Deeper stages take more registers. The update of a panel has taken those anyway.
    [[nodiscard]] program_key products(bool updates_panel) const {
        const std::size_t unit_rows = kind.stored.needs_fp64() ? tuning.matrix_unit_rows : 0;
        std::size_t depth = updates_panel && unit_rows != 0 ? 16 : 8;
        while (2 * depth * (tile_rows + tile_columns + 9) * kind.stored.bytes > tuning.local_memory)
            depth /= 2;
        program_key key = program(kernels::direct_update, kind.stored);
        key.group_size = tuning.small_group();
        key.define("TILE_ROWS", tile_rows).define("TILE_COLUMNS", tile_columns);
        return key.define("DEPTH", depth).define("MATRIX_UNIT_ROWS", unit_rows);
    }

    /// The right sides that one pass over the factors serves.
    [[nodiscard]] std::size_t most_right_sides() const {
        return std::min<std::size_t>(64 / kind.value.bytes, 8);
    }

    [[nodiscard]] program_key sweeps(std::size_t right_sides) const {
        program_key key = in_full(kernels::direct_sweeps);
        if (tuning.has_large_groups && right_sides == 1) key.group_size = 512;
        key.define("RIGHT_SIDES", right_sides).define("TASK_ROWS", task_rows);
        return key.define("TASK_COLUMNS", task_columns);
    }

private:
    [[nodiscard]] program_key program(kernel_ref file, type_tag value) const {
        program_key key{{file}, value};
        key.define("SIDES", kind.sides()).define("IS_HERMITIAN", kind.is_hermitian);
        return key.define("BLOCK", block).define("FRONT_BYTES", sizeof(front));
    }

    /// For kernels that compute in the matrix's precision.
    [[nodiscard]] program_key in_full(kernel_ref file) const {
        return program(file, kind.value).define("SINGLE_FACTORS", kind.stored != kind.value);
    }
};

} // namespace sparsecl::detail
