// CHOLMOD and UMFPACK on the host's cores, both ordered by METIS. They read CSR as the transpose.
#include "peers.hpp"

#include <cholmod.h>
#include <umfpack.h>

#include <array>

namespace bench {
namespace {

using index = SuiteSparse_long;

void require(bool holds) {
    if (!holds) throw refusal("SuiteSparse failed");
}

class host_solver : public direct_peer {
public:
    explicit host_solver(const problem<double>& a)
        : offsets_(a.row_offsets.begin(), a.row_offsets.end()),
          indices_(a.columns.begin(), a.columns.end()), values_(a.values), b_(a.input), x_(a.rows) {
    }
    host_solver(const host_solver&) = delete;
    host_solver& operator=(const host_solver&) = delete;

    [[nodiscard]] std::vector<double> result() const override { return x_; }

protected:
    std::vector<index> offsets_;
    std::vector<index> indices_;
    std::vector<double> values_;
    std::vector<double> b_;
    std::vector<double> x_;
};

class cholmod_solver final : public host_solver {
public:
    explicit cholmod_solver(const problem<double>& a) : host_solver(a) {
        cholmod_l_start(&common_);
        common_.nmethods = 1;
        common_.method[0].ordering = CHOLMOD_METIS;
        a_.nrow = a_.ncol = a.rows;
        a_.nzmax = values_.size();
        a_.p = offsets_.data();
        a_.i = indices_.data();
        a_.x = values_.data();
        a_.stype = a_.sorted = a_.packed = 1;
        a_.itype = CHOLMOD_LONG;
        a_.xtype = CHOLMOD_REAL;
    }
    ~cholmod_solver() override {
        forget();
        cholmod_l_finish(&common_);
    }

    void forget() override { cholmod_l_free_factor(&factor_, &common_); }
    void start() override {
        factor_ = cholmod_l_analyze(&a_, &common_);
        factorise_again();
    }
    void factorise_again() override {
        require(cholmod_l_factorize(&a_, factor_, &common_) != 0 && common_.status == CHOLMOD_OK);
    }
    void solve() override {
        const std::size_t n = b_.size();
        cholmod_dense b{n, 1, n, n, b_.data(), nullptr, CHOLMOD_REAL, CHOLMOD_DOUBLE};
        cholmod_dense* x = cholmod_l_solve(CHOLMOD_A, factor_, &b, &common_);
        if (x == nullptr) throw refusal("CHOLMOD could not solve");
        std::copy_n(static_cast<const double*>(x->x), n, x_.begin());
        cholmod_l_free_dense(&x, &common_);
    }
    [[nodiscard]] double entries() const override { return common_.lnz; }

private:
    cholmod_common common_{};
    cholmod_sparse a_{};
    cholmod_factor* factor_ = nullptr;
};

class umfpack_solver final : public host_solver {
public:
    explicit umfpack_solver(const problem<double>& a) : host_solver(a) {
        umfpack_dl_defaults(control_.data());
        control_[UMFPACK_ORDERING] = UMFPACK_ORDERING_METIS;
    }
    ~umfpack_solver() override { forget(); }

    void forget() override {
        umfpack_dl_free_symbolic(&symbolic_);
        umfpack_dl_free_numeric(&numeric_);
    }
    void start() override {
        const auto n = static_cast<index>(b_.size());
        require(umfpack_dl_symbolic(n, n, offsets_.data(), indices_.data(), values_.data(),
                                    &symbolic_, control_.data(), nullptr) == UMFPACK_OK);
        factorise_again();
    }
    void factorise_again() override {
        umfpack_dl_free_numeric(&numeric_);
        require(umfpack_dl_numeric(offsets_.data(), indices_.data(), values_.data(), symbolic_,
                                   &numeric_, control_.data(), info_.data()) == UMFPACK_OK);
    }
    void solve() override {
        require(umfpack_dl_solve(UMFPACK_At, offsets_.data(), indices_.data(), values_.data(),
                                 x_.data(), b_.data(), numeric_, control_.data(),
                                 nullptr) == UMFPACK_OK);
    }
    [[nodiscard]] double entries() const override {
        return info_[UMFPACK_LNZ] + info_[UMFPACK_UNZ] - static_cast<double>(b_.size());
    }

private:
    std::array<double, UMFPACK_CONTROL> control_{};
    std::array<double, UMFPACK_INFO> info_{};
    void* symbolic_ = nullptr;
    void* numeric_ = nullptr;
};

} // namespace

direct_implementation suitesparse_direct(bool is_definite) {
    note_version("CHOLMOD", {CHOLMOD_MAIN_VERSION, CHOLMOD_SUB_VERSION});
    note_version("UMFPACK", {UMFPACK_MAIN_VERSION, UMFPACK_SUB_VERSION});
    if (is_definite)
        return {"cholmod",
                [](const problem<double>& a) { return std::make_shared<cholmod_solver>(a); }};
    return {"umfpack",
            [](const problem<double>& a) { return std::make_shared<umfpack_solver>(a); }};
}

} // namespace bench
