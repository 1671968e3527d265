// What a solver asks of the processes that share its vectors.
#pragma once

#include "../dense/strided_operations.hpp"

namespace sparsecl::detail {

/// Every process makes the same calls in the same order.
class collective {
public:
    collective() = default;
    collective(const collective&) = delete;
    collective& operator=(const collective&) = delete;
    virtual ~collective() = default;

    /// Replaces `count` floating-point values on the host by their sums over the processes.
    virtual void add_up(type_tag type, void* values, std::size_t count) const = 0;
    /// NaN counts as infinity.
    [[nodiscard]] virtual double largest(double own) const = 0;
    /// Gives all the bytes of the first process.
    virtual void follow_first(void* bytes, std::size_t size) const = 0;
};

/// The 2-norm of a vector whose parts the `ranks` hold, from that of this one's part. With no
/// ranks, the part is the whole.
SPARSECL_NOINLINE inline double joined_norm(double own, const collective* ranks) {
    if (ranks == nullptr) return own;
    // Three ranges, so that no square overflows or underflows.
    constexpr std::array units{0x1p-600, 1.0, 0x1p600};
    const std::size_t range = own < 0x1p-400 ? 0 : own > 0x1p400 ? 2 : 1;
    std::array<double, 3> squares{};
    squares.at(range) = own / units.at(range) * (own / units.at(range));
    ranks->add_up(tag_of<double>, squares.data(), squares.size());
    if (std::isnan(squares[1])) return squares[1];
    return std::hypot(std::hypot(std::sqrt(squares[0]) * units[0], std::sqrt(squares[1])),
                      std::sqrt(squares[2]) * units[2]);
}

/// Waits.
inline double euclidean_norm(const strided& x, const collective* ranks) {
    return joined_norm(euclidean_norm(x), ranks);
}

/// Waits.
inline double largest_magnitude(const strided& x, const collective* ranks) {
    const double own = reduce_magnitudes(x, reduction::maximum);
    return ranks != nullptr ? ranks->largest(own) : own;
}

/// The channels of partial sums that are still those of one process alone.
class unshared_sums {
public:
    /// Channels `first` and on now hold `count` partial sums each.
    SPARSECL_NOINLINE void note(std::size_t first, std::size_t channels, std::size_t count) {
        std::erase_if(noted_, [&](channel own) { return own[0] - first < channels; });
        for (std::size_t k = first; k < first + channels; ++k)
            noted_.push_back({static_cast<cl_uint>(k), static_cast<cl_uint>(count)});
    }

    /// With one all-reduce, leaves each with the total over all `ranks`. Waits.
    SPARSECL_NOINLINE void share(const buffer& sums, const collective& ranks) {
        if (noted_.empty()) return;
        const context& ctx = sums.owner();
        const recipe program{{kernels::share}, sums.type()};
        const buffer& list = uploaded_list(ctx);
        const buffer totals = buffer::scratch(ctx, sums.type(), noted_.size());
        std::vector<std::complex<double>> on_host(noted_.size()); // room for any type
        launch(ctx, program, "take_totals", noted_.size(), list, sums, totals);
        totals.read(0, totals.bytes(), on_host.data());
        ranks.add_up(sums.type(), on_host.data(), noted_.size());
        totals.write(0, totals.bytes(), on_host.data());
        launch(ctx, program, "put_totals", noted_.size(), list, sums, totals);
        noted_.clear();
    }

private:
    /// Its number and its count.
    using channel = std::array<cl_uint, 2>;

    /// A method asks for the same few again and again.
    const buffer& uploaded_list(const context& ctx) {
        const auto [known, is_new] = lists_.try_emplace(noted_);
        if (is_new) {
            known->second = buffer::scratch(ctx, tag_of<std::int64_t>, noted_.size());
            known->second.write(0, known->second.bytes(), noted_.data());
        }
        return known->second;
    }

    std::vector<channel> noted_;
    std::map<std::vector<channel>, buffer> lists_;
};

} // namespace sparsecl::detail
