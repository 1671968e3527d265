// ViennaCL as a peer, on the same OpenCL device.
#include "peers.hpp"

#include <viennacl/compressed_matrix.hpp>
#include <viennacl/linalg/cg.hpp>
#include <viennacl/linalg/prod.hpp>
#include <viennacl/vector.hpp>

#include <memory>
#include <mutex>

namespace bench {
namespace {

void select_device(void* id) {
    static std::once_flag once;
    std::call_once(once, [id] {
        viennacl::ocl::setup_context(0, viennacl::ocl::device(static_cast<cl_device_id>(id)));
    });
}

template <class Value>
struct operands {
    explicit operands(const problem<Value>& given) : input(given.input.size()), output(given.rows) {
        a.set(given.row_offsets.data(), given.columns.data(), given.values.data(), given.rows,
              given.cols, given.values.size());
        viennacl::fast_copy(given.input, input);
    }

    viennacl::compressed_matrix<Value> a;
    viennacl::vector<Value> input;
    viennacl::vector<Value> output;
};

template <class Value, class Operation>
implementations<Value> implement(void* device, Operation operation) {
    select_device(device);
    const auto prepare = [operation](const problem<Value>& given) -> prepared<Value> {
        const auto held = std::make_shared<operands<Value>>(given);
        const auto result = [held] {
            std::vector<Value> host(held->output.size());
            viennacl::fast_copy(held->output, host);
            return host;
        };
        return {[held, operation] { operation(*held); }, viennacl::backend::finish, result};
    };
    return {{"viennacl-csr", prepare}};
}

} // namespace

template <class Value>
implementations<Value> viennacl_spmv(void* device) {
    return implement<Value>(device, [](operands<Value>& held) {
        held.output = viennacl::linalg::prod(held.a, held.input);
    });
}
template implementations<float> viennacl_spmv(void*);
template implementations<double> viennacl_spmv(void*);

implementations<double> viennacl_cg(void* device) {
    return implement<double>(device, [](operands<double>& held) {
        held.output =
            viennacl::linalg::solve(held.a, held.input, viennacl::linalg::cg_tag(0, cg_iterations));
    });
}

} // namespace bench
