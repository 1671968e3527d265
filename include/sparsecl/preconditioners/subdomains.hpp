// Lets a preconditioner for one process serve a matrix on several: each has one for the rows of its
// subdomain, and keeps its own part of the result. With overlap, that is restricted additive
// Schwarz (Cai and Sarkis, "A restricted additive Schwarz preconditioner for general sparse linear
// systems", 1999).
#pragma once

#include "../operations/matrix_parts.hpp"
#include "../operations/selection.hpp"
#include "../solvers/across_ranks.hpp"
#include "preconditioner.hpp"

namespace sparsecl::detail {

/// Takes the elements that the processes own in `given` to the indices of `domain`, applies `inner`
/// there, and brings back what they own of that.
inline operator_ptr moved_to(const map_ptr& domain, const map_ptr& given,
                             const operator_ptr& inner) {
    const operator_shape shape{inner->shape().value, &given->owner(), given->own, given->own,
                               &given->ranks()};
    return make_block_operator(shape, [=](const dense_block& r, const dense_block& z) {
        const dense_block wide = domain->import(r, *given);
        const dense_block solved = scratch_like(wide);
        inner->apply(wide, solved);
        const dense_block kept = solved.part(domain->below, 0, domain->own, z.cols);
        copy_block(domain->has_owners_of(*given) ? kept : given->owners()->import(kept, *domain),
                   z);
    });
}

/// The rows and columns of A at the indices of a map, as a matrix that knows of no other process.
inline csr_arrays subdomain_of(const csr_arrays& a, const index_map& domain) {
    // The two ways make the same exchanges, so each process can take its own.
    if (domain.size == domain.own) {
        const csr_arrays rows = domain.rows_of(a.pattern, domain.owners())(a);
        return take_rows(rows, {domain.own, domain.own, 0, column_space(rows.pattern).below()});
    }
    const csr_arrays part = domain.square_of(a.pattern)(a);
    const csr_pattern& spread = part.pattern;
    return {{spread.rows, spread.cols, spread.row_offsets, spread.columns}, part.values};
}

/// The map in which one process owns all of a matrix's rows. Throws unless they, with the copies
/// that bring them there, take at most half of the device's memory.
inline map_ptr on_one_process(const csr_arrays& a) {
    const index_space rows = row_space(a.pattern);
    const std::size_t entries = total_entries(a.pattern);
    constexpr std::size_t bytes_on_the_way = 24;
    together(rows.ranks(), [&] {
        if (std::max(entries, rows.total()) > largest_index<std::int32_t> ||
            entries * (bytes_on_the_way + std::size_t{2} * a.values.type().bytes) >
                a.pattern.owner().device().memory_bytes / 2)
            fail<out_of_memory>(
                {"this needs the whole matrix on one rank, which has no room for its ", entries,
                 " entries"});
    });
    return rows.map->owners(rows.total());
}

class subdomain_preconditioner final : public preconditioner {
public:
    subdomain_preconditioner(const sparse_storage& a, map_ptr domain, preconditioner_factory make)
        : preconditioner(a), domain_(std::move(domain)), make_(std::move(make)) {}

    void load(const sparse_storage& a) override {
        const map_ptr& given = a.pattern.record().row_map;
        const csr_storage block(subdomain_of(a.arrays(), *domain_));
        inner_ = together(&given->ranks(), [&] {
            try {
                return inner_ ? inner_->refreshed(block) : make_(block);
            } catch (const pivot_error& failure) {
                if (failure.row() >= domain_->size) throw;
                const std::size_t row = domain_->global(failure.row());
                if (row == failure.row()) throw;
                throw pivot_error(join({"in a subdomain whose row ", failure.row(),
                                        " is the matrix's row ", row, ", ", failure.what()}),
                                  row);
            }
        });
        make_ = {};
        // The subdomains are the processes' own rows.
        is_plain_ = domain_ == given->owners();
        whole_ = guarded(given->ranks(), inner_);
        if (!is_plain_) whole_ = moved_to(domain_, given, whole_);
        rounds_ = holds_anywhere(&given->ranks(), inner_->rounds());
    }

    [[nodiscard]] const buffer* as_diagonal() const override {
        return is_plain_ ? inner_->as_diagonal() : nullptr;
    }
    [[nodiscard]] bool rounds() const override { return rounds_; }

private:
    [[nodiscard]] std::shared_ptr<preconditioner> copy() const override {
        return new_shared<subdomain_preconditioner>(*this);
    }

    void solve(const dense_block& r, const dense_block& z) const override { whole_->apply(r, z); }

    map_ptr domain_;
    preconditioner_factory make_;
    operator_ptr inner_;
    operator_ptr whole_;
    bool is_plain_ = false;
    bool rounds_ = false;
};

/// What `make` gives for the whole matrix, which is gathered if it is spread. Waits.
inline operator_ptr made_for_whole(const sparse_storage& a, const preconditioner_factory& make) {
    if (!a.pattern.record().row_map) return make(a);
    return set_up<subdomain_preconditioner>(a, on_one_process(a.arrays()), make);
}

} // namespace sparsecl::detail
