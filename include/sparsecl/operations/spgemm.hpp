// The product of two sparse matrices: whole, masked, or with a plan for repeated use.
#pragma once

#include "../formats/csr_matrix.hpp"
#include "spgemm/plan.hpp"
#include "spgemm/product.hpp"

namespace sparsecl {
namespace detail::spgemm {

/// What the public plans share. A plan never changes, so copies share it too.
template <class Plan>
class plan_handle {
public:
    /// Of the product.
    [[nodiscard]] std::size_t rows() const { return plan().pattern().rows; }
    [[nodiscard]] std::size_t cols() const { return plan().pattern().cols; }
    [[nodiscard]] std::size_t nnz() const { return plan().pattern().nnz(); }
    /// The plan's device memory, with the pattern that its results share.
    [[nodiscard]] std::size_t bytes() const { return plan().bytes(); }

protected:
    explicit plan_handle(std::shared_ptr<const Plan> inside) : inside_(std::move(inside)) {}

    [[nodiscard]] const Plan& plan() const {
        if (!inside_) fail_moved_from();
        return *inside_;
    }

private:
    std::shared_ptr<const Plan> inside_;
};

} // namespace detail::spgemm

/// A B, in CSR. Entries that cancel stay stored. Waits.
template <detail::sparse_format A, detail::format_like<A> B>
[[nodiscard]] detail::csr_like<A> multiply(const A& a, const B& b) {
    return detail::result_like<A>(
        detail::spgemm::product(detail::reader_of(a), detail::reader_of(b)));
}

/// The elements of A B where `mask` stores an entry, whatever its value. The result has exactly the
/// mask's pattern, with zeros where A B has nothing.
template <detail::sparse_format A, detail::format_like<A> B, detail::sparse_format Mask>
requires std::same_as<detail::index_of<A>, detail::index_of<Mask>>
[[nodiscard]] detail::csr_like<A> multiply_masked(const A& a, const B& b, const Mask& mask) {
    return detail::result_like<A>(detail::spgemm::masked_product(
        detail::reader_of(a), detail::reader_of(b), detail::storage_of(mask).csr()));
}

/// The pattern of A B, for products of any values with the patterns of A and B.
template <numeric_value Value, index_value Index = std::int32_t>
class spgemm_plan : public detail::spgemm::plan_handle<detail::spgemm::plan> {
public:
    /// Waits.
    template <detail::format_of<Value, Index> A, detail::format_of<Value, Index> B>
    spgemm_plan(const A& a, const B& b)
        : plan_handle(
              new_shared<detail::spgemm::plan>(detail::reader_of(a), detail::reader_of(b))) {}

    template <detail::format_of<Value, Index> A, detail::format_of<Value, Index> B>
    [[nodiscard]] csr_matrix<Value, Index> multiply(const A& a, const B& b) const {
        return detail::result_like<A>(plan().multiply(detail::reader_of(a), detail::reader_of(b)));
    }

    /// Into an earlier result, or a conversion of one to any format.
    template <detail::format_of<Value, Index> A, detail::format_of<Value, Index> B,
              detail::writable_format_of<Value, Index> C>
    void multiply(const A& a, const B& b, C& c) const {
        plan().multiply(detail::reader_of(a), detail::reader_of(b), detail::storage_of(c));
    }
};

template <detail::sparse_format A, detail::sparse_format B>
spgemm_plan(const A&, const B&) -> spgemm_plan<detail::value_of<A>, detail::index_of<A>>;

} // namespace sparsecl
