// The exceptions that the library throws.
#pragma once

#include <cstddef>
#include <stdexcept>
#include <string>

namespace sparsecl {

/// The base of every exception below.
class error : public std::runtime_error {
public:
    using std::runtime_error::runtime_error;
};

/// An argument that the call cannot take: malformed arrays, operands from two contexts, ...
class invalid_argument : public error {
public:
    using error::error;
};

/// Operands whose shapes do not fit together, or a view that reaches outside its parent.
class dimension_error : public invalid_argument {
public:
    using invalid_argument::invalid_argument;
};

/// A size or a sum that the chosen index or value type cannot hold.
class overflow_error : public error {
public:
    using error::error;
};

/// The host or the device cannot provide the memory.
class out_of_memory : public error {
public:
    using error::error;
};

/// A file or stream that cannot be opened, read or written.
class io_error : public error {
public:
    using error::error;
};

/// A file whose content is refused.
class parse_error : public error {
public:
    parse_error(const std::string& what, std::size_t line) : error(what), line_(line) {}
    /// Counted from 1.
    [[nodiscard]] std::size_t line() const noexcept { return line_; }

private:
    std::size_t line_;
};

/// A diagonal entry that is missing or cannot be divided by.
class pivot_error : public error {
public:
    pivot_error(const std::string& what, std::size_t row) : error(what), row_(row) {}
    /// Counted from 0.
    [[nodiscard]] std::size_t row() const noexcept { return row_; }

private:
    std::size_t row_;
};

/// Shortest paths do not exist, because the source reaches a cycle of negative weight.
class negative_cycle_error : public error {
public:
    using error::error;
};

/// No usable device, a device that lacks a feature, or an OpenCL call that failed.
class device_error : public error {
public:
    using error::error;
};

/// A kernel that did not compile. what() holds the compiler's log.
class build_error : public device_error {
public:
    using device_error::device_error;
};

} // namespace sparsecl
