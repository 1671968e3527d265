// The bodies of collective.hpp.
#pragma once

#include "collective.hpp"

#include "../dense/strided_operations.hpp"

#include <cstring>

#include SPARSECL_KERNELS(operations/all_reduce.cl)

namespace sparsecl::detail {

SPARSECL_BODY collective::place place_among(const collective* ranks, std::size_t own) {
    return ranks != nullptr ? ranks->place_of(own) : collective::place{0, own};
}

SPARSECL_BODY double sum_over(const collective* ranks, double own) {
    if (ranks != nullptr) ranks->add_up(tag_of<double>, &own, 1);
    return own;
}

SPARSECL_BODY double largest_over(const collective* ranks, double own) {
    if (ranks != nullptr) ranks->take_largest({&own, 1});
    return own;
}

SPARSECL_BODY bool holds_anywhere(const collective* ranks, bool holds) {
    return largest_over(ranks, holds ? 1 : 0) != 0;
}

SPARSECL_BODY void require_same_count(const collective* ranks, std::size_t count,
                                      std::string_view what) {
    if (largest_over(ranks, static_cast<double>(count)) != static_cast<double>(count))
        fail<dimension_error>({"the ranks give different numbers of ", what});
}

SPARSECL_BODY void join_norms(std::span<double> norms, const collective* ranks) {
    if (ranks == nullptr) return;
    // Three ranges, so that no square overflows or underflows.
    constexpr std::array units{0x1p-600, 1.0, 0x1p600};
    std::vector<std::array<double, 3>> squares(norms.size());
    for (std::size_t k = 0; k < norms.size(); ++k) {
        const std::size_t range = norms[k] < 0x1p-400 ? 0 : norms[k] > 0x1p400 ? 2 : 1;
        squares[k].at(range) = norms[k] / units.at(range) * (norms[k] / units.at(range));
    }
    ranks->add_up(tag_of<double>, squares.data(), units.size() * squares.size());
    for (std::size_t k = 0; k < norms.size(); ++k) {
        const auto part = [&](std::size_t range) {
            return std::sqrt(squares[k][range]) * units[range];
        };
        norms[k] =
            std::isnan(part(1)) ? part(1) : std::hypot(std::hypot(part(0), part(1)), part(2));
    }
}

SPARSECL_BODY double euclidean_norm(const strided& x, const collective* ranks) {
    double norm = euclidean_norm(x);
    join_norms({&norm, 1}, ranks);
    return norm;
}

SPARSECL_BODY double largest_magnitude(const strided& x, const collective* ranks) {
    return largest_over(ranks, reduce_magnitudes(x, reduction::maximum));
}

SPARSECL_BODY void pending_all_reduce::note(std::size_t first, std::size_t channels,
                                            std::size_t count) {
    std::erase_if(noted_, [&](channel own) { return own[0] - first < channels; });
    for (std::size_t k = first; k < first + channels; ++k)
        noted_.push_back({static_cast<cl_uint>(k), static_cast<cl_uint>(count)});
}

SPARSECL_BODY void pending_all_reduce::share(const buffer& sums, const collective& ranks,
                                             const collective::step& meanwhile) {
    if (noted_.empty()) return meanwhile ? meanwhile() : void();
    const context& ctx = sums.owner();
    const program_key program{{kernels::all_reduce}, sums.type()};
    const buffer& list = uploaded_list(ctx);
    const buffer totals = buffer::scratch(ctx, sums.type(), noted_.size());
    std::vector<std::complex<double>> on_host(noted_.size()); // room for any type
    launch(ctx, program, "take_totals", noted_.size(), list, sums, totals);
    totals.read(0, totals.bytes(), on_host.data());
    ranks.add_up(sums.type(), on_host.data(), noted_.size(), meanwhile);
    // A few go back as an argument, which saves a transfer and its wait.
    std::array<cl_ulong, 8> few{};
    const bool are_few = totals.bytes() <= sizeof(few);
    if (are_few)
        std::memcpy(few.data(), on_host.data(), totals.bytes());
    else
        totals.write(0, totals.bytes(), on_host.data());
    launch(ctx, program, "put_totals", noted_.size(), list, sums, are_few ? buffer() : totals, few);
    noted_.clear();
}

SPARSECL_BODY const buffer& pending_all_reduce::uploaded_list(const context& ctx) {
    const auto [known, is_new] = lists_.try_emplace(noted_);
    if (is_new) {
        known->second = buffer::scratch(ctx, tag_of<std::int64_t>, noted_.size());
        known->second.write(0, known->second.bytes(), noted_.data());
    }
    return known->second;
}

} // namespace sparsecl::detail
