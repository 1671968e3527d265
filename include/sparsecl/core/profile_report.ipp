// The bodies of profile_report.hpp.
#pragma once

#include "profile_report.hpp"

#include "text.hpp"

#include <algorithm>
#include <cmath>
#include <cstdio>

namespace sparsecl {
namespace detail {

/// With three decimals, whatever the locale.
inline std::string microseconds(double seconds) {
    const auto nanoseconds = std::llround(std::max(seconds, 0.0) * 1e9);
    return join({nanoseconds / 1000, ".", join({1000 + nanoseconds % 1000}).substr(1)});
}

inline std::string json_string(std::string_view text) {
    std::string out = "\"";
    for (const char c : text) {
        std::array<char, 7> escape{c};
        if (c == '"' || c == '\\' || static_cast<unsigned char>(c) < ' ')
            std::snprintf(escape.data(), escape.size(), "\\u%04x", static_cast<unsigned>(c & 0x7f));
        out += escape.data();
    }
    return out + '"';
}

SPARSECL_COLD inline void append_row(std::string& table, std::initializer_list<std::string> numbers,
                                     std::string name) {
    constexpr std::size_t width = 16;
    for (const std::string& number : numbers)
        append(table, {std::string(width - std::min(width - 1, number.size()), ' '), number});
    std::replace_if(
        name.begin(), name.end(), [](unsigned char c) { return c < ' '; }, '?');
    append(table, {"  ", name, "\n"});
}

} // namespace detail

SPARSECL_COLD SPARSECL_BODY std::string profile_report::table() const {
    using namespace detail;
    std::string text;
    if (!scopes.empty()) append_row(text, {"count", "device, us", "host, us"}, "scope");
    for (const profile_entry& scope : scopes)
        append_row(text,
                   {join({scope.count}), microseconds(scope.device_seconds),
                    microseconds(scope.host_seconds)},
                   scope.name);
    append_row(text, {"count", "device, us", "each, us"}, "kernel");
    std::vector<const profile_entry*> order;
    for (const profile_entry& kernel : kernels)
        order.insert(std::find_if(order.begin(), order.end(),
                                  [&](const profile_entry* other) {
                                      return other->device_seconds < kernel.device_seconds;
                                  }),
                     &kernel);
    for (const profile_entry* kernel : order)
        append_row(text,
                   {join({kernel->count}), microseconds(kernel->device_seconds),
                    microseconds(kernel->device_seconds / static_cast<double>(kernel->count))},
                   kernel->name);
    return text;
}

SPARSECL_COLD SPARSECL_BODY std::string profile_report::chrome_trace() const {
    using namespace detail;
    std::string text = R"({"traceEvents":[
{"ph":"M","pid":1,"tid":1,"name":"thread_name","args":{"name":"host"}},
{"ph":"M","pid":1,"tid":2,"name":"thread_name","args":{"name":"device"}})";
    for (const profile_event& event : inside_)
        append(text, {",\n", R"({"ph":"X","pid":1,"tid":)", event.is_scope ? 1 : 2, R"(,"ts":)",
                      microseconds(event.start), R"(,"dur":)", microseconds(event.duration),
                      R"(,"name":)",
                      json_string((event.is_scope ? scopes : kernels).at(event.entry).name), "}"});
    return text + "\n]}\n";
}

} // namespace sparsecl
