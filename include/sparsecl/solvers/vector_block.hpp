// Several work vectors in one buffer, so that one kernel can read them all.
#pragma once

#include "../host/validation.hpp"
#include "../opencl/launch.hpp"

namespace sparsecl::detail {

class vector_block {
public:
    vector_block(const strided& like, std::size_t count)
        : size_(like.size), pitch_(round_up(like.size, 32)), // each starts a cache line
          storage_(buffer::scratch(like.owner(), like.type(), saturating_product(pitch_, count))) {}

    [[nodiscard]] strided operator[](std::size_t j) const { return {storage_, j * pitch_, size_}; }
    void set_to_zero() const { storage_.set_to_zero(); }

    /// Fills BLOCK of kernels/solvers/method.cl.
    void pass_to(kernel_call& call) const {
        call.pass(storage_);
        call.pass(pitch_);
    }

private:
    std::size_t size_;
    std::size_t pitch_;
    buffer storage_;
};

} // namespace sparsecl::detail
