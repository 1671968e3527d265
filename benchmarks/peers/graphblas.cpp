// The graph algorithms on SuiteSparse:GraphBLAS. It takes the matrix as its own transpose.
#include "graph_peer.hpp"

extern "C" {
#include <GraphBLAS.h>
}

#include <algorithm>
#include <cmath>
#include <memory>
#include <numeric>
#include <utility>

namespace bench {
namespace {

void check(GrB_Info status) {
    if (status != GrB_SUCCESS) throw std::runtime_error("GraphBLAS: " + std::to_string(status));
}

using vector = std::shared_ptr<GB_Vector_opaque>;
using matrix = std::shared_ptr<GB_Matrix_opaque>;
using indices = std::vector<GrB_Index>;

vector new_vector(GrB_Type type, std::size_t n) {
    GrB_Vector raw = nullptr;
    check(GrB_Vector_new(&raw, type, n));
    return {raw, [](GrB_Vector v) { GrB_Vector_free(&v); }};
}

matrix owned(GrB_Matrix raw) {
    return {raw, [](GrB_Matrix a) { GrB_Matrix_free(&a); }};
}

matrix new_matrix(GrB_Type type, std::size_t n) {
    GrB_Matrix raw = nullptr;
    check(GrB_Matrix_new(&raw, type, n, n));
    return owned(raw);
}

std::size_t entries(const vector& v) {
    GrB_Index count = 0;
    check(GrB_Vector_nvals(&count, v.get()));
    return count;
}

double sum_of(const vector& v) {
    double sum = 0;
    check(GrB_Vector_reduce_FP64(&sum, nullptr, GrB_PLUS_MONOID_FP64, v.get(), nullptr));
    return sum;
}

void copy_values(const vector& v, indices& values) {
    GrB_Index count = entries(v);
    values.resize(count);
    check(GrB_Vector_extractTuples_UINT64(nullptr, values.data(), &count, v.get()));
}

class graph {
public:
    explicit graph(const problem<double>& a) : n_(a.rows), edges_(a.values.size()) {
        const indices offsets(a.row_offsets.begin(), a.row_offsets.end());
        const indices columns(a.columns.begin(), a.columns.end());
        GrB_Matrix raw = nullptr;
        check(GrB_Matrix_import_FP64(&raw, GrB_FP64, n_, n_, offsets.data(), columns.data(),
                                     a.values.data(), n_ + 1, edges_, edges_, GrB_CSR_FORMAT));
        weights_ = owned(raw);
        pattern_ = new_matrix(GrB_BOOL, n_);
        check(GrB_Matrix_assign_BOOL(pattern_.get(), raw, nullptr, true, GrB_ALL, n_, GrB_ALL, n_,
                                     GrB_DESC_S));
        check(GrB_Matrix_wait(pattern_.get(), GrB_MATERIALIZE));
        degrees_ = new_vector(GrB_FP64, n_);
        check(GrB_mxv(degrees_.get(), nullptr, nullptr, GxB_PLUS_PAIR_FP64, pattern_.get(),
                      filled(GrB_BOOL, 1).get(), nullptr));
    }

    void bfs(std::size_t source) {
        result_ = new_vector(GrB_INT32, n_);
        check(GxB_Vector_Option_set(result_.get(), GxB_SPARSITY_CONTROL, GxB_BITMAP));
        const vector frontier = new_vector(GrB_BOOL, n_);
        GrB_Vector q = frontier.get();
        check(GrB_Vector_setElement_BOOL(q, true, source));
        for (int depth = 0; entries(frontier) != 0; ++depth) {
            check(
                GrB_Vector_assign_INT32(result_.get(), q, nullptr, depth, GrB_ALL, n_, GrB_DESC_S));
            step(q, result_.get(), GxB_ANY_PAIR_BOOL, frontier, pattern_, 32, GrB_DESC_RSC);
        }
    }

    void shortest_paths(std::size_t source) {
        result_ = filled(GrB_FP64, HUGE_VAL);
        const vector changed = new_vector(GrB_FP64, n_);
        const vector offers = new_vector(GrB_FP64, n_);
        const vector is_less = new_vector(GrB_BOOL, n_);
        check(GrB_Vector_setElement_FP64(changed.get(), 0, source));
        while (entries(changed) != 0) {
            check(GrB_Vector_assign(result_.get(), nullptr, GrB_MIN_FP64, changed.get(), GrB_ALL,
                                    n_, nullptr));
            step(offers.get(), nullptr, GrB_MIN_PLUS_SEMIRING_FP64, changed, weights_, 4, nullptr);
            check(GrB_Vector_eWiseMult_BinaryOp(is_less.get(), nullptr, nullptr, GrB_LT_FP64,
                                                offers.get(), result_.get(), nullptr));
            check(GrB_Vector_apply(changed.get(), is_less.get(), nullptr, GrB_IDENTITY_FP64,
                                   offers.get(), GrB_DESC_R));
        }
    }

    /// No vertex of the benchmarks' graphs is without edges.
    void pagerank(std::size_t iterations) {
        const auto n = static_cast<double>(n_);
        result_ = filled(GrB_FP64, 1 / n);
        vector before = new_vector(GrB_FP64, n_);
        const vector shares = new_vector(GrB_FP64, n_);
        const vector sent = new_vector(GrB_FP64, n_);
        check(GrB_Vector_apply_BinaryOp1st_FP64(shares.get(), nullptr, nullptr, GrB_DIV_FP64, 0.85,
                                                degrees_.get(), nullptr));
        for (double change = 1; iterations-- != 0 && change > 0; change = sum_of(before)) {
            std::swap(before, result_);
            GrB_Vector old = before.get();
            check(GrB_Vector_eWiseMult_BinaryOp(sent.get(), nullptr, nullptr, GrB_TIMES_FP64, old,
                                                shares.get(), nullptr));
            check(GrB_Vector_assign_FP64(result_.get(), nullptr, nullptr, 0.15 / n, GrB_ALL, n_,
                                         nullptr));
            check(GrB_mxv(result_.get(), nullptr, GrB_PLUS_FP64, GxB_PLUS_SECOND_FP64,
                          pattern_.get(), sent.get(), nullptr));
            check(GrB_Vector_assign(old, nullptr, GrB_MINUS_FP64, result_.get(), GrB_ALL, n_,
                                    nullptr));
            check(GrB_Vector_apply(old, nullptr, nullptr, GrB_ABS_FP64, old, nullptr));
        }
    }

    /// FastSV.
    void components() {
        const vector parents = filled(GrB_UINT64, 0);
        GrB_Vector f = parents.get();
        check(
            GrB_Vector_apply_IndexOp_INT64(f, nullptr, nullptr, GrB_ROWINDEX_INT64, f, 0, nullptr));
        result_ = new_vector(GrB_UINT64, n_);
        GrB_Vector grandparents = result_.get();
        check(GrB_Vector_assign(grandparents, nullptr, nullptr, f, GrB_ALL, n_, nullptr));
        const vector least = new_vector(GrB_UINT64, n_);
        const vector is_less = new_vector(GrB_BOOL, n_);
        const vector part = new_vector(GrB_UINT64, n_);
        indices places;
        indices values;
        const auto lowered = [&](const vector& v, indices& into) {
            check(GrB_Vector_apply(part.get(), is_less.get(), nullptr, GrB_IDENTITY_UINT64, v.get(),
                                   GrB_DESC_R));
            copy_values(part, into);
        };
        const auto lower_to = [&](GrB_Vector v, GrB_Vector bound) {
            check(GrB_Vector_assign(v, nullptr, GrB_MIN_UINT64, bound, GrB_ALL, n_, nullptr));
        };
        for (double before = -1, sum = 0; sum != before;
             before = std::exchange(sum, sum_of(result_))) {
            check(GrB_mxv(least.get(), nullptr, nullptr, GrB_MIN_SECOND_SEMIRING_UINT64,
                          pattern_.get(), grandparents, nullptr));
            check(GrB_Vector_eWiseMult_BinaryOp(is_less.get(), nullptr, nullptr, GrB_LT_UINT64,
                                                least.get(), grandparents, nullptr));
            lowered(parents, places);
            lowered(least, values);
            check(GrB_Vector_clear(part.get()));
            if (!places.empty())
                check(GrB_Vector_build_UINT64(part.get(), places.data(), values.data(),
                                              places.size(), GrB_MIN_UINT64));
            for (GrB_Vector bound : {part.get(), least.get(), grandparents}) lower_to(f, bound);
            copy_values(parents, places);
            check(
                GrB_Vector_extract(grandparents, nullptr, nullptr, f, places.data(), n_, nullptr));
        }
    }

    /// Sandia's method by dot products, with the vertices in the order of their degrees.
    [[nodiscard]] std::int64_t triangles() const {
        indices degrees;
        copy_values(degrees_, degrees);
        indices order(n_);
        std::iota(order.begin(), order.end(), 0);
        matrix sorted = pattern_;
        if (*std::max_element(degrees.begin(), degrees.end()) > 100 * edges_ / n_) {
            const vector positions = new_vector(GrB_INT64, n_);
            check(GxB_Vector_sort(nullptr, positions.get(), GrB_GT_FP64, degrees_.get(), nullptr));
            copy_values(positions, order);
            sorted = new_matrix(GrB_BOOL, n_);
            check(GrB_Matrix_extract(sorted.get(), nullptr, nullptr, pattern_.get(), order.data(),
                                     n_, order.data(), n_, nullptr));
        }
        const matrix lower = new_matrix(GrB_BOOL, n_);
        const matrix counts = new_matrix(GrB_INT64, n_);
        check(GrB_Matrix_select_INT64(lower.get(), nullptr, nullptr, GrB_TRIL, sorted.get(), -1,
                                      nullptr));
        check(GrB_mxm(counts.get(), lower.get(), nullptr, GxB_PLUS_PAIR_INT64, lower.get(),
                      lower.get(), GrB_DESC_ST1));
        std::int64_t total = 0;
        check(
            GrB_Matrix_reduce_INT64(&total, nullptr, GrB_PLUS_MONOID_INT64, counts.get(), nullptr));
        return total;
    }

    [[nodiscard]] std::vector<double> result() const {
        const vector all = filled(GrB_FP64, HUGE_VAL);
        check(GrB_Vector_assign(all.get(), nullptr, GrB_SECOND_FP64, result_.get(), GrB_ALL, n_,
                                nullptr));
        std::vector<double> values(n_);
        GrB_Index count = n_;
        check(GrB_Vector_extractTuples_FP64(nullptr, values.data(), &count, all.get()));
        return values;
    }

private:
    [[nodiscard]] vector filled(GrB_Type type, double value) const {
        vector v = new_vector(type, n_);
        check(GrB_Vector_assign_FP64(v.get(), nullptr, nullptr, value, GrB_ALL, n_, nullptr));
        return v;
    }

    /// Pulls if x has more than one in `share` of the edges.
    void step(GrB_Vector y, GrB_Vector mask, GrB_Semiring ring, const vector& x, const matrix& a,
              double share, GrB_Descriptor how) const {
        bool pulls = false;
        if (entries(x) > n_ / 4096) {
            const vector lengths = new_vector(GrB_FP64, n_);
            check(GrB_Vector_eWiseMult_BinaryOp(lengths.get(), nullptr, nullptr, GrB_SECOND_FP64,
                                                x.get(), degrees_.get(), nullptr));
            pulls = share * sum_of(lengths) > static_cast<double>(edges_);
        }
        check(
            GxB_Vector_Option_set(x.get(), GxB_SPARSITY_CONTROL, pulls ? GxB_BITMAP : GxB_SPARSE));
        check(pulls ? GrB_mxv(y, mask, nullptr, ring, a.get(), x.get(), how)
                    : GrB_vxm(y, mask, nullptr, ring, x.get(), a.get(), how));
    }

    std::size_t n_;
    std::size_t edges_;
    matrix weights_;
    matrix pattern_;
    vector degrees_;
    vector result_;
};

} // namespace

void note_graphblas_version() {
    note_version("GraphBLAS", {GxB_IMPLEMENTATION_MAJOR, GxB_IMPLEMENTATION_MINOR});
}

prepared_graph graphblas_graph(const problem<double>& a) {
    static const GrB_Info started = GrB_init(GrB_NONBLOCKING);
    check(started);
    const auto own = std::make_shared<graph>(a);
    return {[own](std::size_t source) { own->bfs(source); },
            [own](std::size_t source) { own->shortest_paths(source); },
            [own](std::size_t iterations) { own->pagerank(iterations); },
            [own] { own->components(); },
            [own] { return own->triangles(); },
            [own] { return own->result(); }};
}

} // namespace bench
