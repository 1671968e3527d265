// The bodies of jacobi.hpp.
#pragma once

#include "jacobi.hpp"

#include "../operations/row_statistics.hpp"
#include "preconditioner.hpp"

#include SPARSECL_KERNELS(preconditioners/jacobi.cl)

namespace sparsecl::detail {

SPARSECL_BODY buffer inverse_diagonal(const sparse_storage& a, const jacobi_options& options,
                                      std::string_view who) {

    require_weight(options.weight);
    const context& ctx = a.pattern.owner();
    buffer d = a.diagonal();
    const buffer failures = make_partials(ctx, d.type());
    map(ctx, {{kernels::jacobi}, d.type()}, "invert_elements", d.size(),
        scalar::of(d.type().real_part(), options.weight),
        options.l1 ? row_norms(a.reader(), norm_kind::one) : buffer(), d, failures);
    if (any_flag(failures, groups_for(ctx, d.size()))) {
        std::string inverses(d.bytes(), '\0');
        d.read(0, inverses.size(), inverses.data());
        const std::string zero(d.type().bytes, '\0');
        std::size_t row = 0;
        while (inverses.compare(row * zero.size(), zero.size(), zero) != 0) ++row;
        fail_pivot(who, row);
    }
    return d;
}

class inverted_diagonal final : public preconditioner {
public:
    inverted_diagonal(const sparse_storage& a, const jacobi_options& options)
        : preconditioner(a, "Jacobi"), options_(options) {}

    void load(const sparse_storage& a) override {
        inverses_ = inverse_diagonal(a, options_, "Jacobi");
    }
    [[nodiscard]] const buffer* as_diagonal() const override { return &inverses_; }
    [[nodiscard]] bool works_in_place() const override { return true; }

private:
    [[nodiscard]] std::shared_ptr<preconditioner> copy() const override {
        return new_shared<inverted_diagonal>(*this);
    }

    void solve(const dense_block& r, const dense_block& z) const override {
        scale_block_rows(inverses_, r, z);
    }

    /// The zeros that a format adds make no difference to a diagonal.
    void require_fitting_pattern(const csr_pattern& own, const csr_pattern& given) const override {
        require_same_pattern(first_origin(own), first_origin(given));
    }

    jacobi_options options_;
    buffer inverses_;
};

SPARSECL_BODY operator_ptr make_jacobi(const sparse_storage& a, const jacobi_options& options) {
    return set_up<inverted_diagonal>(a, options);
}

} // namespace sparsecl::detail
