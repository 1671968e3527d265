// Builds programs on first use and keeps their kernels.
#pragma once

#include "disk_cache.hpp"
#include "kernel_signature.hpp"

#include <atomic>
#include <filesystem>
#include <functional>
#include <future>
#include <list>
#include <memory>
#include <span>

namespace sparsecl::detail {

struct built_kernel {
    handle<cl_kernel> kernel;
    kernel_signature signature;
};

class program_cache {
public:
    program_cache(cl_context context, const device_info& device, const device_tuning& tuning,
                  disk_cache disk)
        : context_(context), device_(&device), tuning_(&tuning), disk_(std::move(disk)) {}

    /// `name` must be a literal: it is kept.
    const built_kernel& kernel(const program_key& wanted, const char* name);

    [[nodiscard]] bool has(const program_key& wanted) const;

    /// Starts a thread on those that it has not met yet, in their order, and the end of the result
    /// waits for it. NVIDIA's compiler has two stages, each of which takes one program at a time,
    /// so more threads gain nothing.
    [[nodiscard]] std::future<void> build_ahead(std::span<const program_key> soon_wanted);

    void clear() { entries_.clear(), ahead_.clear(), builds_from_source_ = 0; }

    /// Those of the programs so far.
    [[nodiscard]] std::vector<program_key> keys() const;

    /// All that a build of `source` depends on, as text.
    [[nodiscard]] std::string key_of(std::string_view source) const;

    /// Writes the sources so far, and later ones before they are built.
    void dump_to(const std::filesystem::path& folder);

    [[nodiscard]] std::size_t builds_from_source() const { return builds_from_source_; }

    /// See context::on_compile().
    std::function<void()> on_compile;

private:
    /// The first kernel taken from a program owns it.
    struct entry {
        program_key made_from;
        std::string_view name;
        std::unique_ptr<const operator_code> operators;
        handle<cl_program> program;
        built_kernel built;
    };

    /// The first thread that waits for the program builds it.
    struct early_build {
        program_key made_from;
        std::shared_future<handle<cl_program>> program;
    };

    [[nodiscard]] std::list<early_build>::iterator early_build_of(const program_key& wanted);

    /// Without -w, some drivers print a count of warnings. With it, none can be made an error.
    [[nodiscard]] std::string options() const;

    void dump(const entry& known, const std::filesystem::path& folder) const;

    /// From an early build, from the disk or from its source.
    handle<cl_program> obtain(const program_key& wanted);

    /// Any thread may call it. `before_compiling` may be empty.
    handle<cl_program> load_or_build(const program_key& wanted,
                                     const std::function<void()>& before_compiling);

    cl_int build(cl_program program) const;

    [[nodiscard]] handle<cl_program> from_binary(std::string_view binary) const;

    /// Empty if the driver gives none, or if an adopted context has several devices.
    static std::string binary_of(cl_program program);

    cl_context context_;
    const device_info* device_;
    const device_tuning* tuning_;
    disk_cache disk_;
    bool is_checking_ = checks_kernels();
    std::filesystem::path dump_folder_;
    std::list<entry> entries_;
    std::list<early_build> ahead_;
    std::atomic<std::size_t> builds_from_source_ = 0;
};

} // namespace sparsecl::detail

#ifndef SPARSECL_COMPILED
#include "program_cache.ipp"
#endif
