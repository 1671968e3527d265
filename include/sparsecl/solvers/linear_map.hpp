// An operator or a preconditioner without its type, for the length of a solve.
#pragma once

#include "../operations/cast.hpp"
#include "preconditioner.hpp"

#include <functional>

namespace sparsecl::detail {

/// At most one of the matrix, the diagonal and the call is set. With none, it stands for no
/// preconditioner.
struct linear_map {
    const sparse_storage* matrix = nullptr;
    buffer diagonal{};
    /// A rank without rows has an empty one.
    bool is_diagonal = false;
    std::function<void(const strided&, const strided&)> call{};
    /// The matrix, if it was made for this solve.
    std::shared_ptr<const sparse_storage> kept{};

    explicit operator bool() const { return matrix != nullptr || is_diagonal || call; }

    /// y = scale A x, where x is apart from y.
    SPARSECL_NOINLINE void apply(const strided& x, const strided& y, double scale = 1) const {
        if (matrix != nullptr) return matrix->multiply(operands(x, y, scale));
        call ? call(x, y) : multiply_elements(strided::whole(diagonal), x, y);
        if (scale != 1) scale_range(scalar::of(y.type(), scale), y);
    }

    /// Also forms the dots. Returns the number of partial sums.
    SPARSECL_NOINLINE [[nodiscard]] std::size_t
    apply(const strided& x, const strided& y, double scale, const product_dots& dots) const {
        if (matrix != nullptr) return matrix->multiply(operands(x, y, scale), dots);
        apply(x, y, scale);
        return dots_in_own_pass(operands(x, y, scale), &dots);
    }

private:
    static product operands(const strided& x, const strided& y, double scale) {
        return {scalar::of(y.type(), scale), x, scalar::of(y.type(), 0), y};
    }
};

inline bool is_whole(const strided& x) {
    return x.size == x.storage.size() && x.stride == 1;
}

/// Users' callables take whole vectors.
template <class Value, class Callable>
void call_on_vectors(Callable& callable, const strided& x, const strided& y,
                     bool starts_from_zero) {
    const auto input = access::wrap<vector<Value>>((is_whole(x) ? x : scratch_copy(x)).storage);
    auto output = access::wrap<vector<Value>>((is_whole(y) ? y : scratch_like(y)).storage);
    if (starts_from_zero) access::inside(output).set_to_zero();
    callable(input, output);
    // `y = x.clone()` and the like also give it other memory.
    if (!range_of(output).is_same_as(y)) copy_range(range_of(output), y);
}

inline linear_map in_precision(type_tag type, linear_map inner) {
    return {.call = [type, inner = std::move(inner)](const strided& x, const strided& y) {
        const strided input = strided::whole(buffer::scratch(x.owner(), type, x.size));
        const strided output = strided::whole(buffer::scratch(x.owner(), type, y.size));
        cast_range(x, input);
        inner.apply(input, output);
        cast_range(output, y);
    }};
}

/// These refer to their argument, which has to outlive them.
template <class Value, operator_on<Value> A>
linear_map map_of(A& a, bool starts_from_zero = false) {
    if constexpr (sparse_format<std::remove_const_t<A>>)
        return {.matrix = &storage_of(a)};
    else
        return {.call = [&a, starts_from_zero](const strided& x, const strided& y) {
            call_on_vectors<Value>(a, x, y, starts_from_zero);
        }};
}

/// A user's own is given z = 0, since it may be a solver that starts from there.
template <class Value, preconditioner_for<Value> M>
linear_map preconditioner_map(M& m) {
    if constexpr (!operator_on<M, Value>)
        return in_precision(tag_of<single_of<Value>>, preconditioner_map<single_of<Value>>(m));
    else if constexpr (is_diagonal_preconditioner<std::remove_const_t<M>>)
        return {.diagonal = access::inside(m), .is_diagonal = true};
    else
        return map_of<Value>(m, !tells_its_shape<M>);
}

/// Checks all that a preconditioner tells of itself, before a solve changes x.
template <class M>
void require_preconditioner_fit(const M& m, const strided& x) {
    if constexpr (tells_its_shape<M>) {
        require_same_context(m.context(), x.owner());
        if constexpr (sparse_format<M>) require_square(m.rows(), m.cols(), "a preconditioner");
        if (m.rows() != x.size)
            fail<dimension_error>(
                {"the preconditioner and x must have one size, not ", m.rows(), " and ", x.size});
    }
}

} // namespace sparsecl::detail
