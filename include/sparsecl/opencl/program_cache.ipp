// The bodies of program_cache.hpp.
#pragma once

#include "program_cache.hpp"

#include "../core/files.hpp"
#include "../core/hash.hpp"
#include "exit_guard.hpp"
#include "program_source.hpp"

namespace sparsecl::detail {

SPARSECL_BODY const built_kernel& program_cache::kernel(const program_key& wanted,
                                                        const char* name) {
    require_driver();
    cl_program program = nullptr;
    for (auto known = entries_.begin(); known != entries_.end(); ++known) {
        if (!known->made_from.is_same_on(*tuning_, wanted)) continue;
        if (known->program) program = known->program.get();
        if (known->name != name) continue;
        entries_.splice(entries_.begin(), entries_, known); // it will soon be wanted again
        return known->built;
    }
    exit_guard::expect_compiling(); // some drivers do it at a kernel's first launch
    entry fresh{wanted, name, {}, {}, {}};
    if (wanted.operators != nullptr)
        fresh.operators = std::make_unique<operator_code>(*wanted.operators);
    fresh.made_from.operators = fresh.operators.get();
    if (program == nullptr) {
        if (!dump_folder_.empty()) dump(fresh, dump_folder_);
        fresh.program = obtain(wanted);
        program = fresh.program.get();
    }
    fresh.built.kernel = create("clCreateKernel", clCreateKernel, program, name);
    fresh.built.signature = {fresh.built.kernel.get(), wanted, is_checking_};
    return entries_.emplace_front(std::move(fresh)).built;
}

SPARSECL_BODY bool program_cache::has(const program_key& wanted) const {
    return std::any_of(entries_.begin(), entries_.end(), [&](const entry& known) {
        return known.made_from.is_same_on(*tuning_, wanted);
    });
}

SPARSECL_COLD SPARSECL_BODY std::future<void>
program_cache::build_ahead(std::span<const program_key> soon_wanted) {
    std::vector<std::shared_future<handle<cl_program>>> builds;
    for (const program_key& wanted : soon_wanted) {
        if (has(wanted) || early_build_of(wanted) != ahead_.end()) continue;
        const auto build_it = [this, wanted] { return load_or_build(wanted, {}); };
        builds.emplace_back(std::async(std::launch::deferred, build_it));
        ahead_.push_back({wanted, builds.back()});
    }
    if (builds.empty()) return {};
    return std::async([builds] {
        for (const auto& each : builds) each.wait();
    });
}

SPARSECL_BODY std::list<program_cache::early_build>::iterator
program_cache::early_build_of(const program_key& wanted) {
    return std::find_if(ahead_.begin(), ahead_.end(), [&](const early_build& early) {
        return early.made_from.is_same_on(*tuning_, wanted);
    });
}

SPARSECL_COLD SPARSECL_BODY void program_cache::dump_to(const std::filesystem::path& folder) {
    std::error_code failure;
    std::filesystem::create_directories(folder, failure);
    if (failure) fail<io_error>({"cannot write to ", folder.string(), ": ", failure.message()});
    for (const entry& known : entries_)
        if (known.program) dump(known, folder);
    dump_folder_ = folder;
}

SPARSECL_BODY std::vector<program_key> program_cache::keys() const {
    std::vector<program_key> all;
    for (const entry& known : entries_)
        if (known.program) all.push_back(known.made_from);
    return all;
}

SPARSECL_COLD SPARSECL_BODY std::string program_cache::key_of(std::string_view source) const {
    // Apple's driver has had one version for years; its platform's tells the system's release.
    const auto platform = device_query<cl_platform_id>(device_->id, CL_DEVICE_PLATFORM);
    return join({device_->platform, "\n",
                 query_text(clGetPlatformInfo, platform, cl_platform_info{CL_PLATFORM_VERSION}),
                 "\n", device_->name, "\n", device_->driver, "\n",
                 device_text(device_->id, CL_DEVICE_VERSION), "\n", options(), "\n", source});
}

SPARSECL_BODY std::string program_cache::options() const {
    return join({language_options(*tuning_), is_checking_ ? " -cl-kernel-arg-info" : " -w"});
}

SPARSECL_COLD SPARSECL_BODY void program_cache::dump(const entry& known,
                                                     const std::filesystem::path& folder) const {
    const std::string source = generate_source(known.made_from, *tuning_);
    replace_file(folder / join({known.name, "-", checksum(source), ".cl"}), source);
}

SPARSECL_COLD SPARSECL_BODY handle<cl_program> program_cache::obtain(const program_key& wanted) {
    const auto early = early_build_of(wanted);
    if (early == ahead_.end()) return load_or_build(wanted, on_compile);
    const auto outcome = early->program;
    ahead_.erase(early); // after a failure, the next call tries afresh
    if (on_compile) on_compile();
    check(clRetainProgram(outcome.get().get()), "clRetainProgram");
    return handle(outcome.get().get());
}

SPARSECL_COLD SPARSECL_BODY handle<cl_program>
program_cache::load_or_build(const program_key& wanted,
                             const std::function<void()>& before_compiling) {
    const operator_code* const operators = wanted.operators;
    const std::string source = generate_source(wanted, *tuning_);
    if (is_checking_ && operators == nullptr) require_defined_names(source);
    const std::string key = key_of(source);
    if (handle<cl_program> stored = from_binary(disk_.load(key))) return stored;

    if (before_compiling) before_compiling();
    const char* text = source.c_str();
    auto program = create("clCreateProgramWithSource", clCreateProgramWithSource, context_, 1U,
                          &text, nullptr);
    if (const cl_int status = build(program.get()); status != CL_SUCCESS)
        fail<build_error>({"a kernel did not build on ", device_->name, " (OpenCL error ", status,
                           ")", operators != nullptr ? operators->expressions : "", ":\n",
                           query_text(clGetProgramBuildInfo, program.get(), device_->id,
                                      cl_program_build_info{CL_PROGRAM_BUILD_LOG})});
    ++builds_from_source_;
    if (disk_.is_on()) disk_.store(key, binary_of(program.get()));
    return program;
}

SPARSECL_BODY cl_int program_cache::build(cl_program program) const {
    return clBuildProgram(program, 1, &device_->id, options().c_str(), nullptr, nullptr);
}

SPARSECL_BODY handle<cl_program> program_cache::from_binary(std::string_view binary) const {
    if (binary.empty()) return {};
    const std::size_t size = binary.size();
    const auto* bytes = reinterpret_cast<const unsigned char*>(binary.data());
    handle program(
        clCreateProgramWithBinary(context_, 1, &device_->id, &size, &bytes, nullptr, nullptr));
    if (!program || build(program.get()) != CL_SUCCESS) return {};
    return program;
}

SPARSECL_BODY std::string program_cache::binary_of(cl_program program) {
    std::size_t size = 0;
    if (clGetProgramInfo(program, CL_PROGRAM_BINARY_SIZES, sizeof(size), &size, nullptr) !=
        CL_SUCCESS)
        return {};
    std::string binary(size, '\0');
    char* bytes = binary.data();
    if (clGetProgramInfo(program, CL_PROGRAM_BINARIES, sizeof(bytes), &bytes, nullptr) !=
        CL_SUCCESS)
        return {};
    return binary;
}

} // namespace sparsecl::detail
