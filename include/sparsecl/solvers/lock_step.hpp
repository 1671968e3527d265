// One cycle of a method on several right sides, whose iterations go in lock step. The columns share
// each pass over A and over the preconditioner, but no scalars, so equal or unlike columns do no
// harm. The scalars are on the host: one wait serves all columns.
#pragma once

#include "columns.hpp"
#include "linear_system.hpp"

namespace sparsecl::detail {

/// What a method's lock_step_form works on. It is to solve A D = R, starting from D = 0.
class lock_step {
public:
    /// Is told by what factors the norm of a column's residual and its weighted norm have fallen
    /// after one more iteration, and returns whether the column goes on.
    using judge = std::function<bool(std::size_t column, double fall, double weighted_fall)>;

    /// Only the columns that are `running` get a correction. Waits.
    lock_step(const linear_system& given, dense_block residuals, buffer weights,
              std::vector<bool> running, judge goes_on)
        : system(given), r(std::move(residuals)), d(scratch_like(r)), ones(1.0, r.cols),
          weights_(std::move(weights)), running_(std::move(running)), judge_(std::move(goes_on)),
          first_squares_(squares()) {
        d.storage.set_to_zero();
    }

    const linear_system& system;
    /// Each has a norm of about 1. A method may overwrite them.
    const dense_block r;
    const dense_block d;
    const column_numbers ones;

    /// to = M^-1 from
    void precondition(const dense_block& from, const dense_block& to) const {
        system.m ? system.m->apply(from, to) : copy_block(from, to);
    }

    /// u . y and v . y, where v may be empty.
    [[nodiscard]] std::array<column_numbers, 2>
    dots(const dense_block& u, const dense_block& v, const dense_block& y,
         inner_product form = inner_product::hermitian) const {
        return sum_columns(system.ranks, "dot_columns", y, static_cast<cl_uint>(form), u.storage,
                           v.storage);
    }

    [[nodiscard]] column_numbers first_norms() const { return std::sqrt(first_squares_[0]); }
    [[nodiscard]] bool is_running(std::size_t column) const { return running_[column]; }

    /// With zeros for the columns that have stopped. A number that is not finite stops its column.
    column_numbers while_running(column_numbers numbers) {
        for (std::size_t j = 0; j < r.cols; ++j) {
            if (!std::isfinite(std::abs(numbers[j]))) running_[j] = false;
            if (!running_[j]) numbers[j] = 0;
        }
        return numbers;
    }

    /// Ends an iteration that has left its residuals in r. Returns whether any column goes on.
    bool goes_on() {
        const auto [plain, weighted] = squares();
        return goes_on(std::sqrt(plain / first_squares_[0]),
                       std::sqrt(weighted / first_squares_[1]));
    }
    /// The same for a method that knows only the residuals' norms.
    bool goes_on(const column_numbers& norms) {
        const column_numbers falls = norms / first_norms();
        return goes_on(falls, falls);
    }

private:
    /// |r|^2 and |diag(weights) r|^2
    [[nodiscard]] std::array<column_numbers, 2> squares() const {
        return sum_columns(system.ranks, "square_columns", r, weights_);
    }

    bool goes_on(const column_numbers& falls, const column_numbers& weighted_falls) {
        for (std::size_t j = 0; j < r.cols; ++j)
            running_[j] = running_[j] && judge_(j, std::abs(falls[j]), std::abs(weighted_falls[j]));
        return std::find(running_.begin(), running_.end(), true) != running_.end();
    }

    buffer weights_;
    std::vector<bool> running_;
    judge judge_;
    std::array<column_numbers, 2> first_squares_;
};

} // namespace sparsecl::detail
