// The types under test, and seeded values on which every one of them computes exactly.
#pragma once

#include <sparsecl/core/types.hpp>
#include <sparsecl/host/host_matrix.hpp>

#include <limits>
#include <random>
#include <tuple>

namespace scl = sparsecl;

namespace test {

using complex_float = std::complex<float>;
using complex_double = std::complex<double>;

template <class Value, class Index>
struct types {
    using value = Value;
    using index = Index;
};

template <class... Values>
using with_each_index = std::tuple<types<Values, std::int32_t>..., types<Values, std::int64_t>...>;

using all_values =
    std::tuple<float, double, complex_float, complex_double, std::int32_t, std::int64_t>;
using floating_values = std::tuple<float, double, complex_float, complex_double>;

#ifdef SPARSECL_FULL_TESTS
inline constexpr bool is_full_run = true;
using sparse_types =
    with_each_index<float, double, complex_float, complex_double, std::int32_t, std::int64_t>;
using solver_types = with_each_index<float, double, complex_float, complex_double>;
using dense_product_values = floating_values;
using coupled_values = floating_values;
using format_types = sparse_types;
#else
// Each kind of arithmetic, each size of value and each index type occurs.
inline constexpr bool is_full_run = false;
using sparse_types =
    std::tuple<types<double, std::int32_t>, types<float, std::int64_t>,
               types<complex_double, std::int64_t>, types<std::int32_t, std::int32_t>>;
using solver_types = std::tuple<types<double, std::int32_t>, types<complex_float, std::int64_t>>;
using dense_product_values = std::tuple<double, complex_float>;
using coupled_values = std::tuple<double>;
using format_types = std::tuple<types<double, std::int32_t>, types<complex_double, std::int64_t>,
                                types<std::int32_t, std::int32_t>>;
#endif

/// The imaginary part is dropped for real types.
template <class Value>
Value number(int real, int imaginary = 0) {
    using part = scl::detail::real_of<Value>;
    if constexpr (scl::detail::is_complex<Value>)
        return {static_cast<part>(real), static_cast<part>(imaginary)};
    else
        return static_cast<Value>(real);
}

/// NaN, or for integers a number that would stand out.
template <class Value>
Value poison() {
    if constexpr (std::integral<Value>)
        return 987654321;
    else
        return std::numeric_limits<scl::detail::real_of<Value>>::quiet_NaN();
}

class random {
public:
    explicit random(std::size_t seed) : engine_(seed) {}

    std::size_t below(std::size_t n) { return engine_() % n; }

    /// Small integers, so that sums are exact in any order.
    template <class Value>
    std::vector<Value> values(std::size_t n) {
        std::vector<Value> result(n);
        for (Value& value : result) {
            const int real = static_cast<int>(below(7)) - 3;
            value = number<Value>(real, static_cast<int>(below(5)) - 2);
        }
        return result;
    }

    /// Row i has lengths[i] entries, at most `cols`, in sorted columns.
    template <class Value, class Index>
    scl::host_csr<Value, Index> matrix(const std::vector<std::size_t>& lengths, std::size_t cols) {
        scl::host_csr<Value, Index> a;
        a.rows = lengths.size();
        a.cols = cols;
        for (const std::size_t length : lengths) {
            for (std::size_t k = 0; k < length; ++k)
                a.columns.push_back(static_cast<Index>(k * (cols / length) + below(cols / length)));
            a.row_offsets.push_back(static_cast<Index>(a.columns.size()));
        }
        a.values = values<Value>(a.columns.size());
        return a;
    }

private:
    std::mt19937_64 engine_;
};

/// From rows written out in full. Zeros are not stored.
template <class Value, class Index = std::int32_t>
scl::host_csr<Value, Index> sparse(const std::vector<std::vector<Value>>& rows) {
    scl::host_csr<Value, Index> a;
    a.rows = rows.size();
    a.cols = rows.at(0).size();
    for (const auto& row : rows) {
        for (std::size_t j = 0; j < a.cols; ++j) {
            if (row[j] == Value{}) continue;
            a.columns.push_back(static_cast<Index>(j));
            a.values.push_back(row[j]);
        }
        a.row_offsets.push_back(static_cast<Index>(a.columns.size()));
    }
    return a;
}

} // namespace test
