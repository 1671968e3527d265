// ViennaCL as a peer, on the same OpenCL device.
#include "pattern_check.hpp"

#include <viennacl/compressed_matrix.hpp>
#include <viennacl/coordinate_matrix.hpp>
#include <viennacl/ell_matrix.hpp>
#include <viennacl/hyb_matrix.hpp>
#include <viennacl/linalg/amg.hpp>
#include <viennacl/linalg/bicgstab.hpp>
#include <viennacl/linalg/cg.hpp>
#include <viennacl/linalg/gmres.hpp>
#include <viennacl/linalg/prod.hpp>
#include <viennacl/linalg/sparse_matrix_operations.hpp>
#include <viennacl/sliced_ell_matrix.hpp>
#include <viennacl/vector.hpp>
#include <viennacl/version.hpp>

#include <memory>
#include <mutex>

namespace bench {
namespace {

void select_device(void* id) {
    static std::once_flag once;
    std::call_once(once, [id] {
        note_version("ViennaCL",
                     {VIENNACL_MAJOR_VERSION, VIENNACL_MINOR_VERSION, VIENNACL_PATCH_VERSION});
        viennacl::ocl::setup_context(0, viennacl::ocl::device(static_cast<cl_device_id>(id)));
    });
}

/// The problem's matrix, with the iterators that viennacl::copy reads.
template <class Value>
struct host_matrix {
    using size_type = std::size_t;
    using value_type = Value;

    struct const_iterator2 {
        const problem<Value>* given;
        std::size_t row, entry;

        [[nodiscard]] std::size_t index1() const { return row; }
        [[nodiscard]] std::size_t index2() const {
            return static_cast<std::size_t>(given->columns[entry]);
        }
        Value operator*() const { return given->values[entry]; }
        void operator++() { ++entry; }
        bool operator!=(const const_iterator2& other) const { return entry != other.entry; }
    };
    struct const_iterator1 {
        const problem<Value>* given;
        std::size_t row;

        [[nodiscard]] std::size_t index1() const { return row; }
        [[nodiscard]] const_iterator2 begin() const { return {given, row, given->begin(row)}; }
        [[nodiscard]] const_iterator2 end() const { return {given, row, given->begin(row + 1)}; }
        void operator++() { ++row; }
        bool operator!=(const const_iterator1& other) const { return row != other.row; }
    };

    [[nodiscard]] std::size_t size1() const { return given->rows; }
    [[nodiscard]] std::size_t size2() const { return given->cols; }
    [[nodiscard]] const_iterator1 begin1() const { return {given, 0}; }
    [[nodiscard]] const_iterator1 end1() const { return {given, given->rows}; }

    const problem<Value>* given;
};

template <class Value, class Matrix = viennacl::compressed_matrix<Value>>
struct operands {
    explicit operands(const problem<Value>& given) : input(given.input.size()), output(given.rows) {
        if constexpr (std::is_same_v<Matrix, viennacl::compressed_matrix<Value>>)
            a.set(given.row_offsets.data(), given.columns.data(), given.values.data(), given.rows,
                  given.cols, given.values.size());
        else
            viennacl::copy(host_matrix<Value>{&given}, a);
        viennacl::fast_copy(given.input, input);
    }

    [[nodiscard]] std::vector<Value> result() const {
        std::vector<Value> host(output.size());
        viennacl::fast_copy(output, host);
        return host;
    }

    Matrix a;
    viennacl::vector<Value> input;
    viennacl::vector<Value> output;
};

template <class Value, class Matrix = viennacl::compressed_matrix<Value>, class Operation>
implementation<Value> implement(const std::string& format, Operation operation) {
    const auto prepare = [operation](const problem<Value>& given) -> prepared<Value> {
        const auto held = std::make_shared<operands<Value, Matrix>>(given);
        return {[held, operation] { operation(*held); }, viennacl::backend::finish,
                [held] { return held->result(); }};
    };
    return {"viennacl-" + format, prepare};
}

constexpr auto multiply = [](auto& held) {
    held.output = viennacl::linalg::prod(held.a, held.input);
};

} // namespace

template <class Value>
implementations<Value> viennacl_spmv(void* device) {
    select_device(device);
    return {implement<Value>("csr", multiply)};
}
template implementations<float> viennacl_spmv(void*);
template implementations<double> viennacl_spmv(void*);

implementations<double> viennacl_formats(void* device, const suitable& formats) {
    select_device(device);
    implementations<double> all{
        implement<double, viennacl::coordinate_matrix<double>>("coo", multiply),
        implement<double, viennacl::hyb_matrix<double>>("hyb", multiply)};
    if (formats.ell)
        all.push_back(implement<double, viennacl::ell_matrix<double>>("ell", multiply));
    if (formats.sell)
        all.push_back(implement<double, viennacl::sliced_ell_matrix<double>>("sell", multiply));
    return all;
}

std::vector<krylov_implementation<double>> viennacl_krylov(void* device) {
    using namespace viennacl::linalg;
    select_device(device);
    const auto prepare = [](const problem<double>& given, krylov method) -> prepared_solve<double> {
        const auto held = std::make_shared<operands<double>>(given);
        const auto run = [=](int iterations) {
            const auto count = static_cast<unsigned>(iterations);
            const auto by = [&](const auto& tag) {
                held->output = solve(held->a, held->input, tag);
                viennacl::backend::finish();
            };
            if (method == krylov::gmres)
                by(gmres_tag(0, count, gmres_restart));
            else if (method == krylov::bicgstab)
                by(bicgstab_tag(0, count));
            else
                by(cg_tag(0, count));
        };
        return {run, [held] { return held->result(); }};
    };
    return {{"viennacl-csr", prepare}};
}

std::vector<amg_implementation> viennacl_amg(void* device) {
    using namespace viennacl::linalg;
    using preconditioner = amg_precond<viennacl::compressed_matrix<double>>;
    select_device(device);
    const auto with = [](amg_interpolation_method interpolation) {
        return [=](const problem<double>& given) -> prepared_amg {
            const auto held = std::make_shared<operands<double>>(given);
            const auto m = std::make_shared<std::unique_ptr<preconditioner>>();
            const auto set_up = [=] {
                amg_tag tag;
                tag.set_coarsening_method(AMG_COARSENING_METHOD_MIS2_AGGREGATION);
                tag.set_interpolation_method(interpolation);
                tag.set_jacobi_weight(0.67);
                tag.set_setup_context(viennacl::traits::context(held->a));
                tag.set_target_context(viennacl::traits::context(held->a));
                *m = std::make_unique<preconditioner>(held->a, tag);
                (*m)->setup();
                viennacl::backend::finish();
            };
            const auto run = [=](double tolerance) {
                const cg_tag tag(tolerance, 300);
                held->output = solve(held->a, held->input, tag, **m);
                viennacl::backend::finish();
                return static_cast<int>(tag.iters());
            };
            return {set_up, run, [held] { return held->result(); }};
        };
    };
    return {{"viennacl-smoothed", with(AMG_INTERPOLATION_METHOD_SMOOTHED_AGGREGATION)},
            {"viennacl-plain", with(AMG_INTERPOLATION_METHOD_AGGREGATION)}};
}

implementations<double> viennacl_trsv(void* device) {
    select_device(device);
    return {implement<double>("csr", [](operands<double>& held) {
        held.output = held.input;
        viennacl::linalg::inplace_solve(held.a, held.output, viennacl::linalg::lower_tag());
    })};
}

std::vector<product_implementation<double>> viennacl_spgemm(void* device) {
    select_device(device);
    const auto prepare = [](const factors<double>& given) -> prepared<double> {
        const auto a = std::make_shared<operands<double>>(given.a);
        const auto b = &given.a == &given.b ? a : std::make_shared<operands<double>>(given.b);
        const auto c = std::make_shared<viennacl::compressed_matrix<double>>();
        const auto result = [=] {
            a->output = viennacl::linalg::prod(*c, b->input);
            return a->result();
        };
        const auto pattern = [c] {
            const auto read = [](const viennacl::backend::mem_handle& array, std::size_t size) {
                std::vector<unsigned> host(size);
                viennacl::backend::memory_read(array, 0, size * sizeof(unsigned), host.data());
                return host;
            };
            return checksums_of(read(c->handle1(), c->size1() + 1), read(c->handle2(), c->nnz()));
        };
        return {[=] { *c = viennacl::linalg::prod(a->a, b->a); }, viennacl::backend::finish, result,
                0, pattern};
    };
    return {{"viennacl-csr", prepare}};
}

} // namespace bench
