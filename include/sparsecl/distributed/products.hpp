// Transposes and sparse products of distributed matrices, on the devices. A rank fetches the rows
// of the second factor at the ghosts of the first, and multiplies as a single one would.
#pragma once

#include "../amg/blocks.hpp"
#include "matrix.hpp"

namespace sparsecl {
namespace detail::mpi {

/// A product of several factors, from right to left. Copies share its plans.
class product_plan {
public:
    using factors = std::vector<blocks>;

    explicit product_plan(const factors& given) : steps_(given.size() - 1) {
        for (const blocks& factor : given) {
            if (!patterns_.empty())
                require_partition(numbering_of(factor.row_map).parts,
                                  numbering_of(column_space(patterns_.back()).map).parts,
                                  "the right factor");
            const csr_arrays rows =
                factor.exchange->ranks().together([&] { return factor.joined(); });
            patterns_.push_back(rows.pattern);
            first_values_.push_back(rows);
        }
    }

    /// For the values that it was made from. It can be called once, and only first.
    [[nodiscard]] blocks first_product() {
        return ranks().together([&] { return product_of(std::exchange(first_values_, {})); });
    }

    [[nodiscard]] blocks multiply(const factors& given) const {
        return ranks().together([&] {
            std::vector<csr_arrays> all;
            for (const blocks& factor : given)
                all.push_back(in_pattern(patterns_.at(all.size()), factor.joined()));
            return product_of(all);
        });
    }

private:
    [[nodiscard]] const group& ranks() const {
        return spread_map::of(*row_space(patterns_[0]).map).ranks();
    }

    [[nodiscard]] blocks product_of(const std::vector<csr_arrays>& all) const {
        csr_arrays c = all.back();
        for (std::size_t k = steps_.size(); k-- != 0;) c = steps_[k](all[k], c);
        return blocks_of(c);
    }

    std::vector<csr_pattern> patterns_;
    std::vector<csr_arrays> first_values_;
    std::vector<multigrid::repeated_product> steps_;
};

/// What the public plans share.
template <class Value>
class plan_handle {
protected:
    explicit plan_handle(const product_plan::factors& given) {
        const auto made = new_shared<product_plan>(given);
        (void)made->first_product();
        (void)made->multiply(given); // the second product makes the plans
        plan_ = made;
    }

    [[nodiscard]] distributed::matrix<Value> product_of(const product_plan::factors& given) const {
        if (!plan_) fail_moved_from();
        return access::wrap<distributed::matrix<Value>>(plan_->multiply(given));
    }

private:
    std::shared_ptr<const product_plan> plan_;
};

template <class Value>
distributed::matrix<Value> turned(const distributed::matrix<Value>& a, bool conjugated) {
    return access::wrap<distributed::matrix<Value>>(a.comm().together(
        [&] { return blocks_of(spread_transpose(blocks_of(a).joined(), conjugated)); }));
}

} // namespace detail::mpi

namespace distributed {

template <class Value>
[[nodiscard]] matrix<Value> transpose(const matrix<Value>& a) {
    return detail::mpi::turned(a, false);
}

template <class Value>
[[nodiscard]] matrix<Value> conjugate_transpose(const matrix<Value>& a) {
    return detail::mpi::turned(a, true);
}

/// A B. The partition of A's columns is that of B's rows. Entries that cancel stay stored.
template <class Value>
[[nodiscard]] matrix<Value> multiply(const matrix<Value>& a, const matrix<Value>& b) {
    using namespace detail::mpi;
    return detail::access::wrap<matrix<Value>>(
        product_plan({blocks_of(a), blocks_of(b)}).first_product());
}

/// R A P
template <class Value>
[[nodiscard]] matrix<Value> galerkin(const matrix<Value>& r, const matrix<Value>& a,
                                     const matrix<Value>& p) {
    using namespace detail::mpi;
    return detail::access::wrap<matrix<Value>>(
        product_plan({blocks_of(r), blocks_of(a), blocks_of(p)}).first_product());
}

/// The pattern of A B and the routes of its rows, for any values with the patterns of A and B.
template <floating_value Value>
class spgemm_plan : detail::mpi::plan_handle<Value> {
public:
    spgemm_plan(const matrix<Value>& a, const matrix<Value>& b)
        : spgemm_plan::plan_handle({detail::mpi::blocks_of(a), detail::mpi::blocks_of(b)}) {}

    [[nodiscard]] matrix<Value> multiply(const matrix<Value>& a, const matrix<Value>& b) const {
        return this->product_of({detail::mpi::blocks_of(a), detail::mpi::blocks_of(b)});
    }

    /// Into an earlier result, whose blocks keep their formats.
    void multiply(const matrix<Value>& a, const matrix<Value>& b, matrix<Value>& c) const {
        c.refresh(multiply(a, b));
    }
};

/// The same for R A P.
template <floating_value Value>
class galerkin_plan : detail::mpi::plan_handle<Value> {
public:
    galerkin_plan(const matrix<Value>& r, const matrix<Value>& a, const matrix<Value>& p)
        : galerkin_plan::plan_handle(
              {detail::mpi::blocks_of(r), detail::mpi::blocks_of(a), detail::mpi::blocks_of(p)}) {}

    [[nodiscard]] matrix<Value> multiply(const matrix<Value>& r, const matrix<Value>& a,
                                         const matrix<Value>& p) const {
        using detail::mpi::blocks_of;
        return this->product_of({blocks_of(r), blocks_of(a), blocks_of(p)});
    }

    void multiply(const matrix<Value>& r, const matrix<Value>& a, const matrix<Value>& p,
                  matrix<Value>& c) const {
        c.refresh(multiply(r, a, p));
    }
};

} // namespace distributed
} // namespace sparsecl
