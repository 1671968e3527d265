// What some preconditioners need to know of a problem beside its matrix.
#pragma once

#include "../dense/dense_matrix.hpp"
#include "../formats/csr_matrix.hpp"

namespace sparsecl {

/// Each may be null. A linear_solver copies what it is given.
template <floating_value Value, index_value Index = std::int32_t>
struct problem_data {
    /// A row for each node. They give amg the rigid-body modes, and ams its vector fields.
    const dense_matrix<Value>* coordinates = nullptr;
    /// For amg, in place of those modes.
    const dense_matrix<Value>* near_null_space = nullptr;
    /// For ams, which is then chosen.
    const csr_matrix<Value, Index>* gradient = nullptr;
    /// Of the pressures, for schur, which is then chosen.
    const csr_matrix<Value, Index>* mass = nullptr;
};

namespace detail {

/// The same without types.
struct given_data {
    std::optional<dense_block> coordinates{};
    std::optional<dense_block> near_null{};
    std::optional<csr_arrays> gradient{};
    std::optional<csr_arrays> mass{};

    template <class Value, class Index>
    static given_data of(const problem_data<Value, Index>& data) {
        given_data all;
        if (data.coordinates != nullptr) all.coordinates = block_of(*data.coordinates);
        if (data.near_null_space != nullptr) all.near_null = block_of(*data.near_null_space);
        if (data.gradient != nullptr) all.gradient = storage_of(*data.gradient).arrays();
        if (data.mass != nullptr) all.mass = storage_of(*data.mass).arrays();
        return all;
    }
};

} // namespace detail
} // namespace sparsecl
