// The front door: solves any sparse system, by a method that is chosen or is named in settings.
#pragma once

#include "../formats/storage.hpp"
#include "../solvers/operator_handle.hpp"
#include "../solvers/solver.hpp"
#include "problem_data.hpp"
#include "settings.hpp"
#include "system_solver.hpp"

namespace sparsecl {

/// The default options, but in single precision with a tolerance of 1e-4, which that can reach.
template <floating_value Value>
solve_options usual_options() {
    return {.tolerance = detail::usual_tolerance(detail::tag_of<Value>)};
}

namespace detail {

operator_ptr make_linear_solver(const sparse_storage& a, const given_data& data,
                                const settings& given, const solve_options& options);

operator_ptr make_linear_solver(const context& ctx, const host_matrix_view& a,
                                const given_data& data, const settings& given,
                                const solve_options& options);

/// B and X have these rows and columns.
void require_sides_fit(const system_solver& solver, size_pair b, size_pair x);

/// Checks the sizes first. `x` is where the values of `guess` lie.
solve_report solve_with(const system_solver& solver, const host_values& b, const host_values& guess,
                        void* x);

template <class X, class Value>
concept host_array_of = std::convertible_to<X, std::span<Value>>;

} // namespace detail

/// Keeps a copy of A in its fastest layout, with a preconditioner, for any number of solves. What
/// the settings leave open is chosen from A, and then it falls back on sturdier methods if one
/// fails. It also serves as a preconditioner.
template <floating_value Value, index_value Index = std::int32_t>
class linear_solver : public detail::refreshable_handle<Value, Index> {
public:
    using library_type = linear_solver;

    /// The settings override the options. Throws invalid_argument for a key that is unknown or
    /// unused, and pivot_error if the preconditioner that they name cannot be made. Waits.
    template <detail::format_of<Value, Index> A>
    explicit linear_solver(const A& a, const settings& given = {},
                           const solve_options& options = usual_options<Value>())
        : linear_solver::refreshable_handle(
              detail::make_linear_solver(detail::storage_of(a), {}, given, options)) {}

    /// With near-null vectors for multigrid, such as rigid_body_modes().
    template <detail::format_of<Value, Index> A>
    linear_solver(const A& a, const dense_view<const Value>& near_null_space,
                  const settings& given = {}, const solve_options& options = usual_options<Value>())
        : linear_solver::refreshable_handle(detail::make_linear_solver(
              detail::storage_of(a), {.near_null = detail::block_of(near_null_space)}, given,
              options)) {}

    /// With coordinates, or what a coupled problem needs.
    template <detail::format_of<Value, Index> A, std::same_as<problem_data<Value, Index>> Data>
    linear_solver(const A& a, const Data& data, const settings& given = {},
                  const solve_options& options = usual_options<Value>())
        : linear_solver::refreshable_handle(detail::make_linear_solver(
              detail::storage_of(a), detail::given_data::of(data), given, options)) {}

    /// These three are for a matrix on several ranks, and are collective. The vectors and the
    /// coordinates are this rank's rows of them.
    template <detail::distributed_matrix_of<Value> A>
    explicit linear_solver(const A& a, const settings& given = {},
                           const solve_options& options = usual_options<Value>())
        : linear_solver(a, problem_data<Value, Index>{}, given, options) {}
    template <detail::distributed_matrix_of<Value> A>
    linear_solver(const A& a, const dense_view<const Value>& near_null_space,
                  const settings& given = {}, const solve_options& options = usual_options<Value>())
        : linear_solver::refreshable_handle(make_solver_across_ranks(
              a, detail::given_data{.near_null = detail::block_of(near_null_space)}, given,
              options)) {}
    template <detail::distributed_matrix_of<Value> A, std::same_as<problem_data<Value, Index>> Data>
    linear_solver(const A& a, const Data& data, const settings& given = {},
                  const solve_options& options = usual_options<Value>())
        : linear_solver::refreshable_handle(
              make_solver_across_ranks(a, detail::given_data::of(data), given, options)) {}

    /// From a matrix in host memory. A device without double precision then still solves in double,
    /// by refinement in pairs of floats, for vectors in host memory.
    linear_solver(const sparsecl::context& ctx, const host_csr<Value, Index>& a,
                  const settings& given = {}, const solve_options& options = usual_options<Value>())
        : linear_solver(ctx, a, problem_data<Value, Index>{}, given, options) {}

    /// The same with a problem's data, which may be in single precision.
    template <class Data>
    requires std::same_as<Data, problem_data<Value, Index>> ||
        std::same_as<Data, problem_data<detail::single_of<Value>, Index>>
        linear_solver(const sparsecl::context& ctx, const host_csr<Value, Index>& a,
                      const Data& data, const settings& given = {},
                      const solve_options& options = usual_options<Value>())
        : linear_solver::refreshable_handle(detail::with_stored_form(a, [&](const auto& stored) {
              return detail::make_linear_solver(ctx, stored, detail::given_data::of(data), given,
                                                options);
          })) {}

    /// A copy shares the set-up, but falls back on its own.
    linear_solver(const linear_solver& other)
        : linear_solver::refreshable_handle(other.inside().copy()) {}
    linear_solver(linear_solver&&) noexcept = default;
    linear_solver& operator=(const linear_solver& other) { return *this = linear_solver(other); }
    linear_solver& operator=(linear_solver&&) noexcept = default;

    using linear_solver::refreshable_handle::refresh;
    /// Waits.
    void refresh(const host_csr<Value, Index>& a) {
        this->inside_ = detail::with_stored_form(
            a, [&](const auto& stored) { return inside().with_values(stored); });
    }

    template <template <class> class Matrix>
    requires detail::distributed_matrix<Matrix<Value>>
    void refresh(const Matrix<Value>& a) { this->inside_ = refresh_across_ranks(inside(), a); }

    /// Starts from the x that is passed. Both are on the device, distributed, or both in host
    /// memory. Failure to converge is a status. Waits.
    template <class B, class X>
    solve_report solve(const B& b, X&& x) const requires(!detail::any_dense<X>) {
        if constexpr (detail::host_array_of<X&, Value> &&
                      detail::host_array_of<const B&, const Value>) {
            const std::span<Value> unknowns(x);
            return detail::solve_with(inside(), detail::host_values(std::span<const Value>(b)),
                                      detail::host_values(std::span<const Value>(unknowns)),
                                      unknowns.data());
        } else if constexpr (detail::is_distributed_vector<std::remove_reference_t<X>>) {
            static_assert(std::same_as<detail::value_of<X>, Value>,
                          "x must have the matrix's value type");
            return solve_across_ranks(inside(), b, x);
        } else if constexpr (detail::are_b_and_x<B, X>()) {
            static_assert(
                std::convertible_to<X, vector_view<Value>>,
                "x must be a sparsecl::vector, or a view of one, of the matrix's value type");
            return inside().solve(detail::range_of(vector_view<const Value>(b)),
                                  detail::range_of(x));
        } else {
            return {};
        }
    }

    /// The same for each column of B and X, with a report for each.
    std::vector<solve_report> solve(const dense_view<const Value>& b,
                                    const dense_view<Value>& x) const {
        detail::require_sides_fit(inside(), {b.rows(), b.cols()}, {x.rows(), x.cols()});
        return inside().solve(detail::block_of(b), detail::block_of(x));
    }
    std::vector<solve_report> solve(const host_dense<Value>& b, host_dense<Value>& x) const {
        detail::require_sides_fit(inside(), {b.rows, b.cols}, {x.rows, x.cols});
        const host_dense<Value> sides = detail::in_order(b, layout::column_major);
        host_dense<Value> unknowns = detail::in_order(x, layout::column_major);
        std::vector<solve_report> reports = inside().solve(
            x.cols, detail::host_values(std::span<const Value>(sides.values)),
            detail::host_values(std::span<const Value>(unknowns.values)), unknowns.values.data());
        x = detail::in_order(unknowns, x.order);
        return reports;
    }

    /// The settings that the next solve starts with.
    [[nodiscard]] std::string method() const { return inside().method(); }

private:
    [[nodiscard]] const detail::system_solver& inside() const {
        return static_cast<const detail::system_solver&>(this->held());
    }
};

template <detail::floating_format A>
linear_solver(const A&, settings = {}, solve_options = {})
    -> linear_solver<detail::value_of<A>, detail::index_of<A>>;
template <detail::floating_format A, detail::any_dense Vectors>
linear_solver(const A&, const Vectors&, settings = {}, solve_options = {})
    -> linear_solver<detail::value_of<A>, detail::index_of<A>>;

template <detail::floating_format A, class Value, class Index>
linear_solver(const A&, const problem_data<Value, Index>&, settings = {}, solve_options = {})
    -> linear_solver<Value, Index>;

template <detail::distributed_matrix A>
linear_solver(const A&, settings = {}, solve_options = {}) -> linear_solver<detail::value_of<A>>;
template <detail::distributed_matrix A, detail::any_dense Vectors>
linear_solver(const A&, const Vectors&, settings = {}, solve_options = {})
    -> linear_solver<detail::value_of<A>>;
template <detail::distributed_matrix A, class Value>
linear_solver(const A&, const problem_data<Value>&, settings = {}, solve_options = {})
    -> linear_solver<Value>;

template <class Value, class Index, class DataValue>
linear_solver(const context&, const host_csr<Value, Index>&, const problem_data<DataValue, Index>&,
              settings = {}, solve_options = {}) -> linear_solver<Value, Index>;

namespace detail {

struct solve_function {
    template <class A, class B, class X>
    auto operator()(const A& a, const B& b, X&& x, const settings& given = {}) const {
        return once(a, b, std::forward<X>(x), given, {});
    }

    template <class A, class B, class X>
    auto operator()(const A& a, const B& b, X&& x, const settings& given,
                    const solve_options& options) const {
        return once(a, b, std::forward<X>(x), given, options);
    }

    template <class A, class B, class X>
    auto operator()(const A& a, const B& b, X&& x, const solve_options& options) const {
        return once(a, b, std::forward<X>(x), {}, options);
    }

    /// For a matrix in host memory.
    template <floating_value Value, class Index, class B, class X>
    auto operator()(const context& ctx, const host_csr<Value, Index>& a, const B& b, X&& x,
                    const settings& given = {},
                    const solve_options& options = usual_options<Value>()) const {
        return linear_solver(ctx, a, given, options).solve(b, std::forward<X>(x));
    }

private:
    template <class A, class B, class X>
    static auto once(const A& a, const B& b, X&& x, const settings& given,
                     const std::optional<solve_options>& options) {
        static_assert(
            floating_format<A> || distributed_matrix<A>,
            "a must be a sparse matrix on the device, of a floating-point type. "
            "sparsecl::csr_matrix(ctx, host) copies one there, and solve(ctx, host, b, x) "
            "takes one as it is; a callable needs a named solver, such as gmres");
        if constexpr (floating_format<A> || distributed_matrix<A>)
            return linear_solver(a, given, options.value_or(usual_options<value_of<A>>()))
                .solve(b, std::forward<X>(x));
        else
            return solve_report{};
    }
};

} // namespace detail

/// solve(a, b, x), with settings, options or both after x: solves A x = b once, as a linear_solver
/// would. Like the named solvers it is an object, so argument-dependent lookup never prefers it to
/// a function of yours by this name.
inline constexpr detail::solve_function solve;

} // namespace sparsecl

#ifndef SPARSECL_COMPILED
#include "linear_solver.ipp"
#endif
