// cuSPARSE's handle and version, and the vectors that its calls take.
#pragma once

#include "cuda_graph.hpp"

/// 12.9.8, with the experimental interfaces of SpMV and a choice of algorithms for SpSV.
#define CUSPARSE_WITH_NEW_INTERFACES 12908

namespace bench::cuda {

/// Also notes the version of the library that was loaded, which may not be the header's.
inline bool select_cusparse(const std::string& device) {
    if (!select_device(device)) return false;
    const auto part = [](libraryPropertyType which) {
        int number = 0;
        check(cusparseGetProperty(which, &number));
        return number;
    };
    note_version("cuSPARSE", {part(MAJOR_VERSION), part(MINOR_VERSION), part(PATCH_LEVEL)});
    return true;
}

inline std::shared_ptr<cusparseContext> sparse_handle() {
    auto handle = owned(cusparseCreate, cusparseDestroy);
    check(cusparseSetStream(handle.get(), stream()));
    return handle;
}

/// y = A x, or a solve.
template <class Value>
using linear_operator = std::function<void(Value* x, Value* y)>;

/// An operator's input and output. They have arrays of their own for its set-up.
template <class Value>
struct dense_operands {
    explicit dense_operands(const problem<Value>& given) : x(given.input), y(given.rows) {}

    void point_at(Value* from, Value* to) const {
        check(cusparseDnVecSetValues(in.get(), from));
        check(cusparseDnVecSetValues(out.get(), to));
    }

    static std::shared_ptr<cusparseDnVecDescr> describe(const device_array<Value>& vector) {
        return owned(cusparseCreateDnVec, cusparseDestroyDnVec, vector.bytes() / sizeof(Value),
                     vector.get(), type_of<Value>);
    }

    device_array<Value> x;
    device_array<Value> y;
    std::shared_ptr<cusparseDnVecDescr> in = describe(x);
    std::shared_ptr<cusparseDnVecDescr> out = describe(y);
};

} // namespace bench::cuda
