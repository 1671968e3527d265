// The bodies of ilu.hpp.
#pragma once

#include "ilu.hpp"

#include "triangular_factors.hpp"

namespace sparsecl::detail {

SPARSECL_BODY operator_ptr make_ilu0(const sparse_storage& a, const factor_options& options,
                                     const char* name) {
    return set_up<triangular_factors>(a, name, options, pattern_changes{});
}

SPARSECL_BODY operator_ptr make_iluk(const sparse_storage& a, std::size_t level,
                                     const factor_options& options) {
    return set_up<triangular_factors>(a, +"ILU(k)", options, pattern_changes{.fill_level = level});
}

SPARSECL_BODY operator_ptr make_block_ilu(const sparse_storage& a, std::size_t block_rows,
                                          const factor_options& options) {
    if (block_rows == 0) fail<invalid_argument>({"a block needs at least one row"});
    return set_up<triangular_factors>(a, +"block ILU", options,
                                      pattern_changes{.block_rows = block_rows});
}

SPARSECL_BODY operator_ptr make_ilut(const sparse_storage& a, const ilut_limits& limits,
                                     const factor_options& options) {
    if (!(limits.drop_tolerance >= 0 && std::isfinite(limits.drop_tolerance)))
        fail<invalid_argument>({"the drop tolerance must be finite, and 0 or more"});
    const auto factorise = [limits](const csr_arrays& given,
                                    const std::function<void(std::size_t)>& fail_at) {
        const auto on_host = [&](const auto& wide) -> csr_arrays {
            const auto factors =
                threshold_factors(wide, limits.drop_tolerance, limits.fill, fail_at);
            return {narrowed_pattern(given.pattern, factors),
                    narrowed(given.pattern.owner(), given.values.type(), factors.values)};
        };
        return given.values.type().is_complex() ? on_host(widened<std::complex<double>>(given))
                                                : on_host(widened<double>(given));
    };
    return set_up<triangular_factors>(a, +"ILUT", options, pattern_changes{}, factorise);
}

} // namespace sparsecl::detail
