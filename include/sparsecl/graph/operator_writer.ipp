// The bodies of operator_writer.hpp.
#pragma once

#include "operator_writer.hpp"

#include "../opencl/context_state.hpp"
#include "../opencl/program_source.hpp"

namespace sparsecl::detail {

SPARSECL_BODY number identity_of(const monoid& sum, type_tag type) {
    return access::inside(sum).identity.as(type, "the monoid's identity");
}

SPARSECL_BODY const std::optional<number>& terminal_of(const monoid& sum) {
    return access::inside(sum).terminal;
}

SPARSECL_BODY operator_writer::operator_writer(const context& ctx, type_tag result)
    : state_(&state_of(ctx)), result_(result) {
    state_->require_support(result);
}

SPARSECL_BODY void operator_writer::define(std::string_view macro, const text_piece& text) {
    append(code_.source, {"#define ", macro, " ", text, "\n"});
}

SPARSECL_BODY void operator_writer::declare(std::string_view operand, type_tag type) {
    append(code_.source, {"typedef ", name_of(type), " ", operand, "_t;\n"});
}

SPARSECL_BODY void operator_writer::pass(std::string_view macro, const number& value) {
    define(join({macro, "(given)"}), argument(value, "(given)"));
}

SPARSECL_BODY void operator_writer::add_operator(const operator_definition& op, operator_kind kind,
                                                 type_tag type) {
    add_function("own_operator", op, kind, type);
}

SPARSECL_BODY void operator_writer::add_monoid(const monoid& sum) {
    define("IDENTITY", literal(identity_of(sum, result_)));
    if (const std::optional<number>& terminal = terminal_of(sum))
        define("TERMINAL", literal(terminal->as(result_, "the monoid's terminal value")));
    add_function("sum_operator", access::inside(sum.op), operator_kind::binary, result_);
}

SPARSECL_BODY void operator_writer::add_semiring(const semiring& ring, bool x_goes_first) {
    add_monoid(ring.add);
    define("X_GOES_FIRST", x_goes_first ? 1 : 0);
    define("READS_VALUES", reads_values(ring, x_goes_first) ? 1 : 0);
    add_function("product_operator", access::inside(ring.multiply), operator_kind::binary, result_);
}

SPARSECL_BODY bool operator_writer::reads_values(const semiring& ring, bool x_goes_first) {
    return access::inside(ring.multiply).mentions(x_goes_first ? 'y' : 'x');
}

SPARSECL_BODY operator_writer::words operator_writer::words_of(const number& value) {
    words all{};
    std::memcpy(all.data(), value.bits().data(), value.type().bytes);
    return all;
}

SPARSECL_BODY std::string_view operator_writer::name_of(type_tag type) {
    if (type.needs_fp64() && !result_.needs_fp64())
        append(code_.source, {"#pragma OPENCL EXTENSION cl_khr_fp64 : enable\n"});
    return opencl_name(type);
}

SPARSECL_BODY std::string operator_writer::from_words(type_tag type, const std::string& low,
                                                      const std::string& high) {
    if (type.bytes == 16) return join({"(double2)(as_double(", low, "), as_double(", high, "))"});
    return join({"as_", opencl_name(type), type.bytes == 4 ? "((uint)" : "(", low, ")"});
}

SPARSECL_BODY std::string operator_writer::literal(const number& value) {
    const auto [low, high] = words_of(value);
    return join({"(", from_words(value.type(), join({low, "UL"}), join({high, "UL"})), ")"});
}

SPARSECL_BODY std::string operator_writer::argument(const number& value, std::string_view holder) {
    const std::size_t first = code_.arguments.size();
    const auto [low, high] = words_of(value);
    code_.arguments.push_back(low);
    if (value.type().bytes == 16) code_.arguments.push_back(high);
    return join({"(",
                 from_words(value.type(), join({holder, ".words[", first, "]"}),
                            join({holder, ".words[", first + 1, "]"})),
                 ")"});
}

SPARSECL_BODY number operator_writer::narrowed(const number& value, type_tag operand) const {
    const auto is_integer = [](type_tag type) { return type.kind == type_tag::family::integer; };
    const type_tag beside = is_integer(operand) ? result_ : operand;
    const bool is_wide = is_integer(beside) ? state_->device.has_fp64 : beside.needs_fp64();
    const type_tag own = value.type();
    if (is_wide || !own.needs_fp64()) return value;
    return value.as(own.in_single_precision(), "a parameter");
}

SPARSECL_BODY void operator_writer::add_function(std::string_view function,
                                                 const operator_definition& op, operator_kind kind,
                                                 type_tag operand) {
    const std::string_view type = name_of(operand);
    const std::string_view result = kind == operator_kind::select ? "bool" : "value_t";
    // No cast leads from one complex type to the other, so x arrives converted.
    const bool is_converted =
        kind == operator_kind::unary && operand.is_complex() && result_.kind == operand.kind;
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
    const std::string expression = join({"(\n#line 1 \"expression\"\n", op.expression, "\n    )"});
    append(text, {"    const ", result, " result_ = ", expression, ";\n"});
    // OpenCL C copies a real number to both parts of a pair.
    if (result_.is_complex() && kind != operator_kind::select)
        append(text, {"    if (vec_step", expression, " == 1) return from_real(result_.x);\n"});
    append(code_.source, {text, "    return result_;\n}\n"});

    append(code_.expressions, {code_.names.empty() ? " with" : " and", " the operator '", op.name,
                               "', which is ", op.expression});
    append(code_.names, {code_.names.empty() ? ": " : ", ", op.name});
}

} // namespace sparsecl::detail
