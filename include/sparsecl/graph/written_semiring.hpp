// Keeps the text of a context's latest semiring, which takes longer to write than a small product.
#pragma once

#include "../opencl/context_state.hpp"
#include "operator_writer.hpp"

namespace sparsecl::detail {

class written_semiring {
public:
    written_semiring(const context& ctx, type_tag type, semiring ring, bool x_goes_first)
        : ring_(std::move(ring)), type_(type), x_goes_first_(x_goes_first), writer_(ctx, type) {
        writer_.add_semiring(ring_, x_goes_first);
    }

    /// A writer that has been given `ring`, and nothing else.
    SPARSECL_NOINLINE static std::shared_ptr<const operator_writer>
    of(const context& ctx, type_tag type, const semiring& ring, bool x_goes_first) {
        std::shared_ptr<const written_semiring>& latest = state_of(ctx).latest_semiring;
        if (!latest || latest->type_ != type || latest->x_goes_first_ != x_goes_first ||
            !latest->is_of(ring))
            latest = new_shared<written_semiring>(ctx, type, ring, x_goes_first);
        return {latest, &latest->writer_};
    }

private:
    [[nodiscard]] bool is_of(const semiring& ring) const {
        return access::inside(ring.add).is_same_as(access::inside(ring_.add)) &&
               access::inside(ring.add.op).is_same_as(access::inside(ring_.add.op)) &&
               access::inside(ring.multiply).is_same_as(access::inside(ring_.multiply));
    }

    semiring ring_;
    type_tag type_;
    bool x_goes_first_;
    operator_writer writer_;
};

} // namespace sparsecl::detail
