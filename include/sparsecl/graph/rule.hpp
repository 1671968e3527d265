// One element-wise operation without types: chooses the forms that it runs on, and runs it.
#pragma once

#include "mask.hpp"

namespace sparsecl::detail {

/// See kernels/graph/rules.cl.
struct rule {
    enum class kind { map, select, count, unite, intersect, accumulate, assign };

    kind what;
    /// Null for an assignment.
    const operator_definition* op;
    /// The type of a sparse result's indices.
    type_tag index;
    /// What the result holds where it has no entry. It has the result's type.
    number none;
    operand x;
    std::optional<operand> y{};
    mask_data mask{};

    /// Into a dense vector.
    void store(const strided& z) const;

    [[nodiscard]] buffer dense_result() const;

    /// Waits only for a union of two lists.
    [[nodiscard]] sparse_data sparse_result() const;

    /// Sums the results, for which `none` is the monoid's identity. Waits.
    void reduce(const monoid& sum, void* total) const;

    /// Writes the results to `target`, which is y. An accumulation returns its changes, whose fill
    /// value is `unchanged`.
    std::optional<sparse_data> update(const operand& target,
                                      const std::optional<number>& unchanged = {}) const;

private:
    /// Each merge costs a wait and a pass over the list, and a dense form one fill for good. So it
    /// pays once the merges have cost as much, if there is room for it.
    static bool dense_pays(sparse_data& target, const entry_list& arriving);

    [[nodiscard]] bool only_removes() const { return x.is_constant() && x.fill == none; }

    static domain merged(const entry_list& a, const entry_list& b);

    /// Where the result can have entries.
    [[nodiscard]] domain result_domain() const;

    [[nodiscard]] domain checked(const domain& walked) const;

    [[nodiscard]] rule apart_from(const strided& z) const;

    [[nodiscard]] buffer values_along(const domain& walked) const;

    [[nodiscard]] sparse_data vector_along(const domain& walked, const number& fill,
                                           const buffer& values) const;

    [[nodiscard]] bool is_plain(const domain& walked) const;
    [[nodiscard]] std::size_t in_flight(const domain& walked) const;

    [[nodiscard]] operator_writer written() const;

    /// Passes the number of places and OPERANDS.
    [[nodiscard]] kernel_call start(const operator_writer& writer, bool is_reduction,
                                    const domain& walked) const;

    void run(const domain& walked, const strided& z, bool by_index = false,
             const std::optional<number>& unchanged = {}, const buffer& changes = {}) const;
};

} // namespace sparsecl::detail

#ifndef SPARSECL_COMPILED
#include "rule.ipp"
#endif
