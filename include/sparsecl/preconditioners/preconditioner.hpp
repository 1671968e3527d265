// What the preconditioners share: they analyse a pattern once, and then take values.
#pragma once

#include "../formats/format.hpp"
#include "../formats/storage.hpp"
#include "../opencl/profiling.hpp"
#include "../operations/matrix_parts.hpp"

namespace sparsecl::detail {

inline void require_weight(double weight, double bound = HUGE_VAL) {
    if (!(weight > 0 && weight < bound))
        fail<invalid_argument>(
            {"the weight must be more than 0, and ", bound == 2 ? "less than 2" : "finite"});
}

/// An approximate inverse of a square matrix.
class preconditioner : public block_map {
public:
    [[nodiscard]] operator_shape shape() const final {
        const index_space rows = row_space(indices_.pattern);
        return {value_, &indices_.owner(), rows.own(), rows.own(), rows.ranks()};
    }

    [[nodiscard]] SPARSECL_DISPATCHES operator_ptr refreshed(const sparse_storage& a) const final {
        if (!indices_.pattern.is_same_as(a.pattern)) {
            if (is_either_spread(indices_.pattern, a.pattern))
                return refreshed(csr_storage(in_pattern(indices_.csr(), a.arrays())));
            require_fitting_pattern(indices_.csr(), a.csr());
        }
        const profile_scope scope(indices_.owner(), "preconditioner refresh");
        const std::shared_ptr<preconditioner> next = copy();
        next->load(a);
        return next;
    }

    /// Takes a's values. It replaces buffers and never writes to one, since copies share them.
    virtual void load(const sparse_storage& a) = 0;

protected:
    explicit preconditioner(const sparse_storage& a, std::string_view who = "a preconditioner")
        : indices_(a.pattern_reader()), value_(a.values.type()) {
        require_square(row_space(a.pattern).total(), column_space(a.pattern).total(), who);
    }

private:
    [[nodiscard]] virtual std::shared_ptr<preconditioner> copy() const = 0;

    /// z = M^-1 r, for interleaved blocks with rows on some process.
    virtual void solve(const dense_block& r, const dense_block& z) const = 0;

    virtual void require_fitting_pattern(const csr_pattern& own, const csr_pattern& given) const {
        require_equal_pattern(own, given);
    }

    SPARSECL_DISPATCHES void compute(const dense_block& r, const dense_block& z) const final {
        const profile_scope scope(indices_.owner(), "preconditioner");
        if (z.rows != 0 || indices_.pattern.record().row_map) solve(r, z);
    }

    /// The pattern, in the matrix's own format.
    row_reader indices_;
    type_tag value_;
};

/// `Method`'s constructor takes `options` after the matrix. Waits.
template <class Method, class... Options>
operator_ptr set_up(const sparse_storage& a, Options&&... options) {
    const profile_scope scope(a.pattern.owner(), "preconditioner set-up");
    const auto made = new_shared<Method>(a, std::forward<Options>(options)...);
    made->load(a);
    return made;
}

} // namespace sparsecl::detail
