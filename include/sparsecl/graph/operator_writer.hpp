// Writes operators as the part of a preamble that kernels/opencl/operators.cl expects.
#pragma once

#include "../opencl/context.hpp"
#include "../opencl/program_key.hpp"
#include "operators.hpp"

namespace sparsecl::detail {

number identity_of(const monoid& sum, type_tag type);

const std::optional<number>& terminal_of(const monoid& sum);

class operator_writer {
public:
    /// `result` is the program's value_t.
    operator_writer(const context& ctx, type_tag result);

    [[nodiscard]] const operator_code* code() const { return &code_; }

    void define(std::string_view macro, const text_piece& text);

    /// Names the type of an operand x as x_t.
    void declare(std::string_view operand, type_tag type);

    /// Makes `macro(arguments)` the value, which is no part of the text.
    void pass(std::string_view macro, const number& value);

    /// As own_operator, of operands of `type`.
    void add_operator(const operator_definition& op, operator_kind kind, type_tag type);

    void add_monoid(const monoid& sum);

    /// Kernels multiply a matrix's value by an element of x, in that order unless `x_goes_first`.
    void add_semiring(const semiring& ring, bool x_goes_first);

    static bool reads_values(const semiring& ring, bool x_goes_first);

private:
    using words = std::array<cl_ulong, 2>;

    static words words_of(const number& value);

    std::string_view name_of(type_tag type);

    /// A value of `type` from the text of its two words.
    static std::string from_words(type_tag type, const std::string& low, const std::string& high);

    static std::string literal(const number& value);

    std::string argument(const number& value, std::string_view holder);

    /// So that 0.5 serves beside floats, and on a device without double precision.
    [[nodiscard]] number narrowed(const number& value, type_tag operand) const;

    void add_function(std::string_view function, const operator_definition& op, operator_kind kind,
                      type_tag operand);

    const context_state* state_;
    type_tag result_;
    operator_code code_;
};

} // namespace sparsecl::detail

#ifndef SPARSECL_COMPILED
#include "operator_writer.ipp"
#endif
