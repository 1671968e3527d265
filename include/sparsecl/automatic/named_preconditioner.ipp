// The bodies of named_preconditioner.hpp.
#pragma once

#include "named_preconditioner.hpp"

#include "method_list.hpp"

namespace sparsecl::detail {

SPARSECL_BODY operator_ptr make_named_preconditioner(const sparse_storage& a,
                                                     const given_data& data,
                                                     const settings& given) {
    if (given.get("precond").value_or("none") == "none")
        fail<invalid_argument>({"`precond` must name a preconditioner, such as amg"});
    for (const auto& [key, value] : given.entries())
        if (key != "precond" && !key.starts_with("precond."))
            fail<invalid_argument>({"a preconditioner takes `precond` and the keys that start "
                                    "with `precond.`, not ",
                                    excerpt(key)});
    require_square(a.pattern.rows, a.pattern.cols, "a preconditioner");
    const method_list methods(a, data, given, solve_options{}.restart);
    return method_builder{.data = methods.data}.preconditioner_of(method_settings(methods[0]), a,
                                                                  nullptr);
}

} // namespace sparsecl::detail
