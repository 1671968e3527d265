// Incomplete LU factorisations. Each constructor waits, and throws pivot_error if it breaks down.
#pragma once

#include "incomplete_factors.hpp"

namespace sparsecl {

/// On A's pattern and the diagonal, where L U then equals A.
template <floating_value Value, index_value Index = std::int32_t>
class ilu0 : public detail::factors_base<Value, Index> {
public:
    template <detail::format_of<Value, Index> A>
    explicit ilu0(const A& a, const factor_options& options = {})
        : ilu0::factors_base(detail::storage_of(a), +"ILU(0)", options, detail::pattern_changes{}) {
    }
};

/// With the fill up to a level. That pattern is found on the host, and the values on the device.
template <floating_value Value, index_value Index = std::int32_t>
class iluk : public detail::factors_base<Value, Index> {
public:
    template <detail::format_of<Value, Index> A>
    iluk(const A& a, std::size_t level, const factor_options& options = {})
        : iluk::factors_base(detail::storage_of(a), +"ILU(k)", options,
                             detail::pattern_changes{.fill_level = level}) {}
};

/// ILU(0) of each diagonal block of `block_rows` rows. A work-group factorises or solves a block.
template <floating_value Value, index_value Index = std::int32_t>
class block_ilu : public detail::factors_base<Value, Index> {
public:
    /// `shift` is as in factor_options.
    template <detail::format_of<Value, Index> A>
    explicit block_ilu(const A& a, std::size_t block_rows = 4096, double shift = 0)
        : block_ilu::factors_base(detail::storage_of(a), +"block ILU", factor_options{shift},
                                  blocks_of(block_rows)) {}

private:
    static detail::pattern_changes blocks_of(std::size_t rows) {
        if (rows == 0) detail::fail<invalid_argument>({"a block needs at least one row"});
        return {.block_rows = rows};
    }
};

struct ilut_limits {
    /// Entries under this share of the largest magnitude in A's row are dropped.
    double drop_tolerance = 1e-3;
    /// A row of L, and one of U, keeps its largest entries: at most this many more than A has
    /// there.
    std::size_t fill = 10;
};

/// With the entries that turn out largest. It is factorised on the host, afresh by refresh() too.
template <floating_value Value, index_value Index = std::int32_t>
class ilut : public detail::factors_base<Value, Index> {
public:
    template <detail::format_of<Value, Index> A>
    explicit ilut(const A& a, const ilut_limits& limits = {}, const factor_options& options = {})
        : ilut::factors_base(detail::storage_of(a), +"ILUT", options, detail::pattern_changes{},
                             within(limits)) {}

private:
    static detail::incomplete_factors::host_method within(const ilut_limits& limits) {
        using namespace detail;
        if (!(limits.drop_tolerance >= 0 && std::isfinite(limits.drop_tolerance)))
            fail<invalid_argument>({"the drop tolerance must be finite, and 0 or more"});
        return [limits](const csr_arrays& a,
                        const std::function<void(std::size_t)>& fail_at) -> csr_arrays {
            const context& ctx = a.pattern.owner();
            const auto factors = threshold_factors(a.to_host<Value, Index>(), limits.drop_tolerance,
                                                   limits.fill, fail_at);
            return {upload_pattern(ctx, factors),
                    buffer::from_host(ctx, tag_of<Value>, factors.nnz(), factors.values.data())};
        };
    }
};

template <detail::floating_format A>
ilu0(const A&, factor_options = {}) -> ilu0<detail::value_of<A>, detail::index_of<A>>;
template <detail::floating_format A>
iluk(const A&, std::size_t, factor_options = {}) -> iluk<detail::value_of<A>, detail::index_of<A>>;
template <detail::floating_format A>
block_ilu(const A&, std::size_t = 0, double = 0)
    -> block_ilu<detail::value_of<A>, detail::index_of<A>>;
template <detail::floating_format A>
ilut(const A&, ilut_limits = {}, factor_options = {})
    -> ilut<detail::value_of<A>, detail::index_of<A>>;

} // namespace sparsecl
