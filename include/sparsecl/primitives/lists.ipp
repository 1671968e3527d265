// The bodies of lists.hpp.
#pragma once

#include "lists.hpp"

#include "map_reduce.hpp"
#include "scan.hpp"

#include <numeric>

#include SPARSECL_KERNELS(primitives/bounds.cl)
#include SPARSECL_KERNELS(primitives/gather.cl)
#include SPARSECL_KERNELS(primitives/histogram.cl)

namespace sparsecl::detail {

SPARSECL_BODY void gather(const buffer& places, const strided& from, const buffer& to,
                          bool conjugated) {
    map(to.owner(), {{kernels::gather}, to.type(), places.type()}, "gather", places.size(), places,
        from, static_cast<cl_uint>(conjugated), to);
}

SPARSECL_BODY buffer gathered(const buffer& places, const strided& from) {
    buffer result = buffer::scratch(from.owner(), from.type(), places.size());
    gather(places, from, result);
    return result;
}

SPARSECL_BODY buffer offsets_of_rows(const buffer& sorted_rows, std::size_t rows) {
    buffer offsets = buffer::recycled(sorted_rows.owner(), sorted_rows.type(), rows + 1);
    map(offsets.owner(), list_program(offsets.type()), "offsets_of_keys", rows + 1,
        sorted_rows.size(), sorted_rows, offsets);
    return offsets;
}

SPARSECL_BODY std::vector<std::uint32_t> histogram(const buffer& keys, std::size_t n) {
    const buffer counts = buffer::scratch(keys.owner(), tag_of<std::int32_t>, histogram_bins);
    counts.set_to_zero();
    map(keys.owner(),
        program_key{{kernels::histogram}, keys.type(), keys.type()}.define("BINS", histogram_bins),
        "histogram", n, keys, counts);
    return counts.to_host<std::uint32_t>();
}

SPARSECL_BODY std::size_t count_set(const buffer& flags) {
    const std::vector<std::uint32_t> all = flags.to_host<std::uint32_t>();
    return std::accumulate(all.begin(), all.end(), std::size_t{0});
}

SPARSECL_BODY std::int64_t index_at(const buffer& list, std::size_t i) {
    std::int32_t narrow = 0;
    std::int64_t wide = 0;
    const std::size_t bytes = list.type().bytes;
    list.read(i * bytes, bytes, bytes == 4 ? static_cast<void*>(&narrow) : &wide);
    return narrow + wide;
}

SPARSECL_BODY std::vector<std::size_t> indices_on_host(const buffer& list) {
    if (list.type().bytes == sizeof(std::size_t)) return list.to_host<std::size_t>();
    const std::vector<std::uint32_t> narrow = list.to_host<std::uint32_t>();
    return {narrow.begin(), narrow.end()};
}

SPARSECL_BODY void require_inside(const buffer& list, std::size_t bound, std::string_view what) {
    const std::size_t from_end =
        fault_from_end(kernels::bounds, list, "find_outside", list.size(), list, bound);
    if (from_end == 0) return;
    const std::size_t place = list.size() - from_end;
    fail<invalid_argument>(
        {"element ", place, " of the ", what, " indices is ", index_at(list, place), ", outside a ",
         what == "element" ? "vector" : "matrix", " of ", bound, " ", what, "s"});
}

} // namespace sparsecl::detail
