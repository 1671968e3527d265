// Shared ownership that is quick to compile.
#pragma once

#include "attributes.hpp"

#include <memory>
#include <utility>

namespace sparsecl::detail {

SPARSECL_NOINLINE inline std::shared_ptr<void> shared_owner(void* object, void (*destroy)(void*)) {
    return {object, destroy};
}

/// As std::make_shared, which would compile a control block for each of the library's many types.
template <class T, class... Arguments>
std::shared_ptr<T> new_shared(Arguments&&... arguments) {
    using plain = std::remove_const_t<T>;
    auto* const object = new plain(std::forward<Arguments>(arguments)...);
    return {shared_owner(object, [](void* p) { delete static_cast<plain*>(p); }), object};
}

} // namespace sparsecl::detail
