// The value and index types, as concepts for templates and as tags for code that is no template.
#pragma once

#include "attributes.hpp"

#include <array>
#include <complex>
#include <concepts>
#include <cstddef>
#include <cstdint>
#include <cstring>
#include <type_traits>
#include <utility>

namespace sparsecl {

static_assert(sizeof(std::size_t) == 8,
              "sparsecl needs a 64-bit host: sizes go to its kernels as 64-bit numbers");

template <class T>
concept index_value = std::same_as<T, std::int32_t> || std::same_as<T, std::int64_t>;

/// The types that norms, dense products and solvers take.
template <class T>
concept floating_value = std::same_as<T, float> || std::same_as<T, double> ||
    std::same_as<T, std::complex<float>> || std::same_as<T, std::complex<double>>;

template <class T>
concept numeric_value = floating_value<T> || index_value<T>;

namespace detail {

template <class T>
using real_of = decltype(std::abs(T{}));

template <class T>
inline constexpr bool is_complex = !std::same_as<T, real_of<T>>;

template <class T>
using single_of = std::conditional_t<is_complex<T>, std::complex<float>, float>;

/// A value or index type, known at run time.
struct type_tag {
    enum class family : std::uint8_t { integer, real, complex };

    family kind = family::integer;
    std::uint8_t bytes = 4;

    [[nodiscard]] constexpr type_tag real_part() const {
        if (kind != family::complex) return *this;
        return {family::real, static_cast<std::uint8_t>(bytes / 2)};
    }
    [[nodiscard]] constexpr bool is_complex() const { return kind == family::complex; }
    /// These two are for a floating-point type.
    [[nodiscard]] constexpr type_tag as_complex() const {
        return {family::complex, static_cast<std::uint8_t>(2 * real_part().bytes)};
    }
    [[nodiscard]] constexpr type_tag in_single_precision() const {
        return {kind, static_cast<std::uint8_t>(is_complex() ? 8 : 4)};
    }
    [[nodiscard]] constexpr bool needs_fp64() const {
        return kind != family::integer && real_part().bytes == sizeof(double);
    }
    [[nodiscard]] constexpr double unit_roundoff() const {
        return needs_fp64() ? 0x1p-53 : 0x1p-24;
    }
    constexpr bool operator==(const type_tag&) const = default;
};

template <class T>
inline constexpr type_tag tag_of{std::integral<T> ? type_tag::family::integer
                                 : is_complex<T>  ? type_tag::family::complex
                                                  : type_tag::family::real,
                                 sizeof(T)};

/// One value of any numeric type, on its way to a kernel.
class scalar {
public:
    template <numeric_value T>
    explicit scalar(T value) : type_(tag_of<T>), is_zero_(value == T{}), is_one_(value == T{1}) {
        std::memcpy(bytes_.data(), &value, sizeof(T));
    }

    /// `number` converted to `type`.
    SPARSECL_NOINLINE static scalar of(type_tag type, double number) {
        const bool wide = type.real_part().bytes == 8;
        scalar result = type.kind == type_tag::family::integer
                            ? (wide ? scalar(static_cast<std::int64_t>(number))
                                    : scalar(static_cast<std::int32_t>(number)))
                            : (wide ? scalar(number) : scalar(static_cast<float>(number)));
        result.type_ = type; // an imaginary part is the zero bytes that follow
        return result;
    }

    /// The same for a floating-point type. A real one takes the real part.
    static scalar of(type_tag type, std::complex<double> number) {
        if (!type.is_complex()) return of(type, number.real());
        return type.needs_fp64() ? scalar(number) : scalar(std::complex<float>(number));
    }

    [[nodiscard]] const void* data() const { return bytes_.data(); }
    [[nodiscard]] type_tag type() const { return type_; }
    [[nodiscard]] bool is_zero() const { return is_zero_; }
    [[nodiscard]] bool is_one() const { return is_one_; }

private:
    alignas(16) std::array<std::byte, 16> bytes_{};
    type_tag type_;
    bool is_zero_;
    bool is_one_;
};

constexpr std::size_t divide_up(std::size_t n, std::size_t step) {
    return n / step + (n % step != 0 ? 1 : 0);
}

constexpr std::size_t round_up(std::size_t n, std::size_t step) {
    return divide_up(n, step) * step;
}

/// The one door through which the library reaches the untyped insides of its public classes.
struct access {
    template <class Object>
    static auto& inside(Object& object) {
        return object.inside_;
    }
    template <class Object, class Inside>
    static Object wrap(Inside inside) {
        return Object(std::move(inside));
    }
};

} // namespace detail
} // namespace sparsecl
