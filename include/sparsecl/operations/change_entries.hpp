// Changes the stored values of a matrix in any format, in place.
#pragma once

#include "../formats/row_pieces.hpp"
#include "../formats/storage.hpp"

namespace sparsecl::detail {

/// for_each_stored() for a kernel that changes the values of `a`, through `rows` from its reader().
template <class... Arguments>
void change_stored(sparse_storage& a, const row_reader& rows, const program_key& program,
                   const char* name, const Arguments&... others) {
    a.forget_derived();
    for_each_stored(rows, program, name, others...);
    a.keep_changes(rows);
}

} // namespace sparsecl::detail
