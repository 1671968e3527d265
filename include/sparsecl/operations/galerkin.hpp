// The Galerkin product R A P, as R (A P).
#pragma once

#include "spgemm.hpp"

namespace sparsecl {
namespace detail::spgemm {

class galerkin_plan {
public:
    galerkin_plan(const row_reader& r, const row_reader& a, const row_reader& p)
        : inner_(inner_plan(r, a, p)),
          outer_(r, row_reader::of_csr(inner_.pattern(), values_for(inner_.pattern(), a))) {}

    [[nodiscard]] const csr_pattern& pattern() const { return outer_.pattern(); }
    [[nodiscard]] std::size_t bytes() const { return inner_.bytes() + outer_.bytes(); }

    [[nodiscard]] csr_arrays multiply(const row_reader& r, const row_reader& a,
                                      const row_reader& p) const;
    void multiply(const row_reader& r, const row_reader& a, const row_reader& p,
                  sparse_storage& c) const;

private:
    static plan inner_plan(const row_reader& r, const row_reader& a, const row_reader& p);

    [[nodiscard]] row_reader inner_product(const row_reader& a, const row_reader& p) const;

    plan inner_;
    plan outer_;
};

csr_arrays galerkin(const row_reader& r, const row_reader& a, const row_reader& p);

} // namespace detail::spgemm

/// R A P, in CSR. R may be transposed(p). Waits.
template <detail::sparse_format R, detail::format_like<R> A, detail::format_like<R> P>
[[nodiscard]] detail::csr_like<R> galerkin(const R& r, const A& a, const P& p) {
    using namespace detail;
    return result_like<R>(spgemm::galerkin(reader_of(r), reader_of(a), reader_of(p)));
}

/// What spgemm_plan is to A B, for R A P.
template <numeric_value Value, index_value Index = std::int32_t>
class galerkin_plan : public detail::spgemm::plan_handle<detail::spgemm::galerkin_plan> {
public:
    /// Waits.
    template <detail::format_of<Value, Index> R, detail::format_like<R> A, detail::format_like<R> P>
    galerkin_plan(const R& r, const A& a, const P& p)
        : plan_handle(new_shared<detail::spgemm::galerkin_plan>(
              detail::reader_of(r), detail::reader_of(a), detail::reader_of(p))) {}

    template <detail::format_of<Value, Index> R, detail::format_like<R> A, detail::format_like<R> P>
    [[nodiscard]] csr_matrix<Value, Index> multiply(const R& r, const A& a, const P& p) const {
        using namespace detail;
        return result_like<R>(plan().multiply(reader_of(r), reader_of(a), reader_of(p)));
    }

    /// Into an earlier result, or a conversion of one to any format.
    template <detail::format_of<Value, Index> R, detail::format_like<R> A, detail::format_like<R> P,
              detail::writable_format_of<Value, Index> C>
    void multiply(const R& r, const A& a, const P& p, C& c) const {
        using namespace detail;
        plan().multiply(reader_of(r), reader_of(a), reader_of(p), storage_of(c));
    }
};

template <detail::sparse_format R, detail::sparse_format A, detail::sparse_format P>
galerkin_plan(const R&, const A&, const P&)
    -> galerkin_plan<detail::value_of<R>, detail::index_of<R>>;

} // namespace sparsecl

#ifndef SPARSECL_COMPILED
#include "galerkin.ipp"
#endif
