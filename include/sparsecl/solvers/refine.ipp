// The bodies of refine.hpp.
#pragma once

#include "refine.hpp"

#include "../operations/spmm.hpp"
#include "method.hpp"

#include SPARSECL_KERNELS(solvers/refine.cl)

namespace sparsecl::detail {

class refinement final : public method {
public:
    explicit refinement(const linear_system& given)
        : method(given, kernels::refine, 0), z_(scratch_like(x)), q_(scratch_like(x)) {}

    /// So each correction starts from the true residual, scaled to suit single precision.
    [[nodiscard]] std::size_t longest_cycle() const override { return 1; }

    /// A correction can shrink the error and yet raise the residual, as multigrid's first does.
    [[nodiscard]] std::size_t patience() const override { return 8; }

    void iterate(std::size_t /*k*/) override {
        // z = M^-1 r;  x += z;  r -= A z
        system.m->apply(r, z_);
        multiply(z_, q_, {sums});
        step("refine_step", {r_dot_r, 1}, z_.storage, q_.storage, r.storage, x);
    }

private:
    void begin() override {}

    strided z_;
    strided q_;
};

SPARSECL_BODY std::shared_ptr<method> make_refine(const linear_system& system) {
    return new_shared<refinement>(system);
}

} // namespace sparsecl::detail
