// Host copies in the widest types, so that a sequential algorithm is compiled for real and for
// complex values, and not for every pair of value and index type.
#pragma once

#include "../host/validation.hpp"
#include "storage.hpp"

namespace sparsecl::detail {

/// `Wide` is double, std::complex<double> or std::int64_t.
template <class Wide>
using narrow_of = std::conditional_t<std::integral<Wide>, std::int32_t, single_of<Wide>>;

template <class Wide>
using wide_csr = host_csr<Wide, std::int64_t>;

/// `list` holds Wide or its narrow_of. Waits.
template <class Wide>
std::vector<Wide> widened(const buffer& list) {
    if (list.type() == tag_of<Wide>) return list.to_host<Wide>();
    const auto narrow = list.to_host<narrow_of<Wide>>();
    return {narrow.begin(), narrow.end()};
}

/// The way back, to a buffer of `type`. Waits.
template <class Wide>
buffer narrowed(const context& ctx, type_tag type, const std::vector<Wide>& list) {
    buffer result = buffer::recycled(ctx, type, list.size());
    if (type == tag_of<Wide>)
        result.write(0, result.bytes(), list.data());
    else
        result.write(0, result.bytes(),
                     std::vector<narrow_of<Wide>>(list.begin(), list.end()).data());
    return result;
}

/// These two are the same for values of any floating-point type. A real one has only real parts.
inline std::vector<std::complex<double>> as_complex(const buffer& list) {
    if (list.type().is_complex()) return widened<std::complex<double>>(list);
    const std::vector<double> real = widened<double>(list);
    return {real.begin(), real.end()};
}
inline buffer from_complex(const context& ctx, type_tag type,
                           const std::vector<std::complex<double>>& list) {
    if (type.is_complex()) return narrowed(ctx, type, list);
    std::vector<double> real;
    real.reserve(list.size());
    for (const std::complex<double> each : list) real.push_back(each.real());
    return narrowed(ctx, type, real);
}

/// Waits.
template <class Wide>
wide_csr<Wide> widened(const csr_arrays& a) {
    return {a.pattern.rows, a.pattern.cols, widened<std::int64_t>(a.pattern.row_offsets),
            widened<std::int64_t>(a.pattern.columns), widened<Wide>(a.values)};
}

/// With the index type of `like`, in its context. Waits.
template <class Wide>
csr_pattern narrowed_pattern(const csr_pattern& like, const wide_csr<Wide>& a) {
    require_index_holds(like.index(), a.nnz(), "entries of the factors");
    return {a.rows, a.cols, narrowed(like.owner(), like.index(), a.row_offsets),
            narrowed(like.owner(), like.index(), a.columns)};
}

} // namespace sparsecl::detail
