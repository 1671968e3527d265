// What the self-test finds for one operation.
#pragma once

#include <string>

namespace sparsecl {

struct check_result {
    /// With its matrix and its value type.
    std::string operation;
    /// Empty if the result was right. Else how wrong it was, or the message of an exception.
    std::string fault{};
    /// Of one warm call.
    double seconds = 0;
    /// What that call reads and writes, with its matrices counted as CSR.
    double bytes = 0;

    [[nodiscard]] bool is_right() const { return fault.empty(); }
};

} // namespace sparsecl
