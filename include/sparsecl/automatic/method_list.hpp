// The methods that suit a matrix, its problem's data and the user's settings, in the order of
// trying.
#pragma once

#include "../operations/floating_parts.hpp"
#include "check_settings.hpp"
#include "choice.hpp"
#include "method_builder.hpp"

namespace sparsecl::detail {

/// Making and choosing wait.
class method_list {
public:
    /// `restart` is that of the user's options.
    method_list(const sparse_storage& a, const given_data& users_data, settings given,
                std::size_t restart)
        : given_(std::move(given)), restart_(restart) {
        check_settings(given_);
        data = copy_of(users_data, a.values.type());
        block_size = block_size_for(a.csr());
        choose(a);
        refuse_unused_data();
    }

    given_data data;
    std::size_t block_size = 1;
    matrix_survey survey;

    [[nodiscard]] std::size_t size() const { return methods_.size(); }
    const settings& operator[](std::size_t place) const { return methods_[place]; }
    bool operator==(const method_list& other) const { return methods_ == other.methods_; }

    /// Whether the user has named neither a solver nor a preconditioner.
    [[nodiscard]] bool is_all_chosen() const {
        return !given_.get("solver") && !given_.get("precond");
    }

    /// Whether a method has this preconditioner without the user's having named it.
    [[nodiscard]] bool is_chosen(std::size_t place, std::string_view preconditioner) const {
        return is_preconditioner_open() &&
               innermost_preconditioner(methods_[place]).name() == preconditioner;
    }

    /// For the values that A has now.
    void choose(const sparse_storage& a) {
        survey = detail::survey(a, {});
        methods_ = methods_for(survey, given_, suggested_for(a));
        if (const method_settings m = innermost_preconditioner(methods_.front());
            m.name() == "amg" && block_size > 1 && !m.word("block"))
            methods_.front().set(m.key_of("block"), join({block_size}));
        // A restart that was chosen yields to one that the user's options name.
        if (restart_ != solve_options{}.restart && !given_.get("restart"))
            for (settings& method : methods_)
                if (method.get("restart")) method.set("restart", join({restart_}));
        put_direct_first_if_floating(a);
    }

    /// Whether a guess with a small residual may still be far from x, although an iteration from
    /// zero comes near it.
    [[nodiscard]] bool is_loosely_held(const sparse_storage& a) const {
        return is_preconditioner_open() && survey.may_be_definite() &&
               has_floating_part(a.arrays());
    }

private:
    /// No residual would tell that an iteration has left such a part at a wrong level.
    void put_direct_first_if_floating(const sparse_storage& a) {
        if (data.near_null || data.gradient || data.mass) return; // those ask for their own method
        // With more, random networks that were solved to 1e-8 were right to about a thousandth.
        const double leakage = survey.may_be_definite() ? 1e-6 : 1e-5;
        for (std::size_t place = 1; place < size(); ++place)
            if (is_chosen(place, "direct") && has_floating_part(a.arrays(), leakage)) {
                const auto direct = methods_.begin() + static_cast<std::ptrdiff_t>(place);
                std::rotate(methods_.begin(), direct, direct + 1);
            }
    }

    /// The unknowns of a node, for multigrid.
    [[nodiscard]] std::size_t block_size_for(const csr_pattern& a) const {
        if (data.coordinates && !data.gradient) return unknowns_by(*data.coordinates, row_space(a));
        const bool is_wanted = !method_settings(given_).is_direct() &&
                               finds_block_size(innermost_preconditioner(given_), a) &&
                               !names_solver(given_, "lsqr");
        return is_wanted ? block_size_of(a) : 1;
    }

    [[nodiscard]] bool is_preconditioner_open() const {
        return !method_settings(given_).is_direct() &&
               innermost_preconditioner(given_).name().empty();
    }

    /// Empty for none.
    [[nodiscard]] std::string_view suggested_for(const sparse_storage& a) const {
        if (data.gradient) return "ams";
        if (data.mass) return "schur";
        if (survey.rows != survey.cols || survey.has_zero_on_diagonal || !is_preconditioner_open())
            return "";
        return survey.may_be_definite() || data.near_null || suits_multigrid(a) ? "amg" : "";
    }

    void refuse_unused_data() const {
        const method_settings solver(methods_.front());
        const std::string name =
            (solver.is_direct() ? solver : innermost_preconditioner(solver.all())).name();
        const bool was_chosen = is_preconditioner_open();
        const auto require = [&](bool is_given, std::string_view what, std::string_view takers) {
            if (is_given && !is_listed(name, takers))
                fail<invalid_argument>({what, " for ", takers, ", not for ", name,
                                        was_chosen ? ", which this matrix needs" : ""});
        };
        require(data.near_null.has_value(), "near-null vectors are", "amg");
        require(data.gradient.has_value(), "a gradient is", "ams");
        require(data.mass.has_value(), "a mass matrix is", "schur");
        require(data.coordinates && !was_chosen, "coordinates are", "amg, ams");
    }

    settings given_;
    std::size_t restart_;
    std::vector<settings> methods_;
};

} // namespace sparsecl::detail
