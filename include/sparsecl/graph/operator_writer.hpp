// Writes operators as the part of a preamble that kernels/common/operators.cl expects.
#pragma once

#include "../opencl/context.hpp"
#include "operators.hpp"

namespace sparsecl::detail {

inline number identity_of(const monoid& sum, type_tag type) {
    return access::inside(sum).identity.as(type, "the monoid's identity");
}

inline const std::optional<number>& terminal_of(const monoid& sum) {
    return access::inside(sum).terminal;
}

class operator_writer {
public:
    /// `result` is the program's value_t.
    operator_writer(const context& ctx, type_tag result) : state_(&state_of(ctx)), result_(result) {
        state_->require_support(result);
    }

    [[nodiscard]] const operator_code* code() const { return &code_; }

    void define(std::string_view macro, const text_piece& text) {
        append(code_.source, {"#define ", macro, " ", text, "\n"});
    }

    /// Names the type of an operand x as x_t.
    void declare(std::string_view operand, type_tag type) {
        append(code_.source, {"typedef ", name_of(type), " ", operand, "_t;\n"});
    }

    /// Makes `macro(arguments)` the value, which is no part of the text.
    void pass(std::string_view macro, const number& value) {
        define(join({macro, "(given)"}), argument(value, "(given)"));
    }

    /// As own_operator, of operands of `type`.
    void add_operator(const operator_definition& op, operator_kind kind, type_tag type) {
        add_function("own_operator", op, kind, type);
    }

    SPARSECL_NOINLINE void add_monoid(const monoid& sum) {
        define("IDENTITY", literal(identity_of(sum, result_)));
        if (const std::optional<number>& terminal = terminal_of(sum))
            define("TERMINAL", literal(terminal->as(result_, "the monoid's terminal value")));
        add_function("sum_operator", access::inside(sum.op), operator_kind::binary, result_);
    }

    /// Kernels multiply a matrix's value by an element of x, in that order unless `x_goes_first`.
    SPARSECL_NOINLINE void add_semiring(const semiring& ring, bool x_goes_first) {
        add_monoid(ring.add);
        define("X_GOES_FIRST", x_goes_first ? 1 : 0);
        define("READS_VALUES", reads_values(ring, x_goes_first) ? 1 : 0);
        add_function("product_operator", access::inside(ring.multiply), operator_kind::binary,
                     result_);
    }

    static bool reads_values(const semiring& ring, bool x_goes_first) {
        return access::inside(ring.multiply).mentions(x_goes_first ? 'y' : 'x');
    }

private:
    using words = std::array<cl_ulong, 2>;

    static words words_of(const number& value) {
        words all{};
        std::memcpy(all.data(), value.bits().data(), value.type().bytes);
        return all;
    }

    std::string_view name_of(type_tag type) {
        if (type.needs_fp64() && !result_.needs_fp64())
            append(code_.source, {"#pragma OPENCL EXTENSION cl_khr_fp64 : enable\n"});
        return opencl_name(type);
    }

    /// A value of `type` from the text of its two words.
    static std::string from_words(type_tag type, const std::string& low, const std::string& high) {
        if (type.bytes == 16)
            return join({"(double2)(as_double(", low, "), as_double(", high, "))"});
        return join({"as_", opencl_name(type), type.bytes == 4 ? "((uint)" : "(", low, ")"});
    }

    static std::string literal(const number& value) {
        const auto [low, high] = words_of(value);
        return join({"(", from_words(value.type(), join({low, "UL"}), join({high, "UL"})), ")"});
    }

    SPARSECL_NOINLINE std::string argument(const number& value, std::string_view holder) {
        const std::size_t first = code_.arguments.size();
        const auto [low, high] = words_of(value);
        code_.arguments.push_back(low);
        if (value.type().bytes == 16) code_.arguments.push_back(high);
        return join({"(",
                     from_words(value.type(), join({holder, ".words[", first, "]"}),
                                join({holder, ".words[", first + 1, "]"})),
                     ")"});
    }

    /// So that 0.5 serves beside floats, and on a device without double precision.
    [[nodiscard]] number narrowed(const number& value, type_tag operand) const {
        const auto is_integer = [](type_tag type) {
            return type.kind == type_tag::family::integer;
        };
        const type_tag beside = is_integer(operand) ? result_ : operand;
        const bool is_wide = is_integer(beside) ? state_->device.has_fp64 : beside.needs_fp64();
        const type_tag own = value.type();
        if (is_wide || !own.needs_fp64()) return value;
        return value.as({own.kind, static_cast<std::uint8_t>(own.bytes / 2)}, "a parameter");
    }

    SPARSECL_NOINLINE void add_function(std::string_view function, const operator_definition& op,
                                        operator_kind kind, type_tag operand) {
        const std::string_view type = name_of(operand);
        const std::string_view result = kind == operator_kind::select ? "bool" : "value_t";
        // No cast leads from one complex type to the other, so x arrives converted.
        const bool is_converted = kind == operator_kind::unary &&
                                  operand.kind == type_tag::family::complex &&
                                  result_.kind == operand.kind;
        if (is_converted) operand = result_;
        std::string text = join({"#line 1 \"operator\"\nINLINE ", result, " ", function, "(", type,
                                 is_converted ? " x_, " : " x, ",
                                 kind == operator_kind::binary ? "value_t y" : "long i, long j",
                                 ", arguments_t arguments_) {\n"});
        if (is_converted)
            append(text, {"    const value_t x = convert_", opencl_name(result_), "(x_);\n"});
        for (const parameter& each : op.parameters) {
            const number value = narrowed(each.value, operand);
            append(text, {"    const ", name_of(value.type()), " ", each.name, " = ",
                          argument(value, "arguments_"), ";\n"});
        }
        // On lines of its own, where a comment ends with it.
        const std::string expression =
            join({"(\n#line 1 \"expression\"\n", op.expression, "\n    )"});
        append(text, {"    const ", result, " result_ = ", expression, ";\n"});
        // OpenCL C copies a real number to both parts of a pair.
        if (result_.kind == type_tag::family::complex && kind != operator_kind::select)
            append(text, {"    if (vec_step", expression, " == 1) return from_real(result_.x);\n"});
        append(code_.source, {text, "    return result_;\n}\n"});

        append(code_.expressions, {code_.names.empty() ? " with" : " and", " the operator '",
                                   op.name, "', which is ", op.expression});
        append(code_.names, {code_.names.empty() ? ": " : ", ", op.name});
    }

    const context_state* state_;
    type_tag result_;
    operator_code code_;
};

} // namespace sparsecl::detail
