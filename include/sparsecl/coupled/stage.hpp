// A preconditioner for a matrix that another one derives from its own.
#pragma once

#include "../amg/amg.hpp"
#include "../formats/csr_matrix.hpp"

namespace sparsecl::detail {

inline preconditioner_factory multigrid_with(const amg_options& options) {
    return [options](const sparse_storage& a) { return make_amg(a, options, nullptr); };
}

class stage {
public:
    /// `usual` serves if `given` is empty.
    stage(const preconditioner_factory& given, const preconditioner_factory& usual)
        : make_(given ? given : usual) {}

    /// Sets it up the first time, and refreshes it after that. Waits.
    void load(const csr_arrays& a) {
        const csr_storage matrix(a);
        m_ = m_ ? m_->refreshed(matrix) : make_(matrix);
    }

    [[nodiscard]] const operator_ptr& get() const { return m_; }
    const linear_operator* operator->() const { return m_.get(); }

private:
    preconditioner_factory make_;
    operator_ptr m_;
};

} // namespace sparsecl::detail
