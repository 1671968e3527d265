// Builds programs on first use and keeps their kernels.
#pragma once

#include "disk_cache.hpp"
#include "exit_guard.hpp"
#include "recipe.hpp"

#include <list>
#include <memory>

namespace sparsecl::detail {

class program_cache {
public:
    program_cache(cl_context context, const device_info& device, const device_profile& profile,
                  disk_cache disk)
        : context_(context), device_(&device), profile_(&profile), disk_(std::move(disk)) {}

    /// `name` must be a literal: it is kept.
    SPARSECL_NOINLINE cl_kernel kernel(const recipe& wanted, const char* name) {
        require_driver();
        cl_program program = nullptr;
        for (auto known = entries_.begin(); known != entries_.end(); ++known) {
            if (known->made_from != wanted) continue;
            if (known->program) program = known->program.get();
            if (known->name != name) continue;
            entries_.splice(entries_.begin(), entries_, known); // it will soon be wanted again
            return known->kernel.get();
        }
        exit_guard::expect_compiling(); // some drivers do it at a kernel's first launch
        entry fresh{wanted, name, {}, {}, {}};
        if (wanted.operators != nullptr)
            fresh.operators = std::make_unique<operator_code>(*wanted.operators);
        fresh.made_from.operators = fresh.operators.get();
        if (program == nullptr) {
            if (!dump_folder_.empty()) dump(fresh, dump_folder_);
            fresh.program = load_or_build(generate_source(wanted, *profile_), wanted.operators);
            program = fresh.program.get();
        }
        fresh.kernel = create("clCreateKernel", clCreateKernel, program, name);
        return entries_.emplace_front(std::move(fresh)).kernel.get();
    }

    [[nodiscard]] bool has(const recipe& wanted) const {
        return std::any_of(entries_.begin(), entries_.end(),
                           [&](const entry& known) { return known.made_from == wanted; });
    }

    /// Writes the sources so far, and later ones before they are built.
    SPARSECL_COLD void dump_to(const std::filesystem::path& folder) {
        std::error_code failure;
        std::filesystem::create_directories(folder, failure);
        if (failure) fail<io_error>({"cannot write to ", folder.string(), ": ", failure.message()});
        for (const entry& known : entries_)
            if (known.program) dump(known, folder);
        dump_folder_ = folder;
    }

    [[nodiscard]] std::size_t builds_from_source() const { return builds_from_source_; }

private:
    /// The first kernel taken from a program owns it.
    struct entry {
        recipe made_from;
        std::string_view name;
        std::unique_ptr<const operator_code> operators;
        handle<cl_program> program;
        handle<cl_kernel> kernel;
    };

    // Without -w, some drivers print a count of warnings.
    static constexpr const char* options = "-cl-std=CL1.2 -w";

    SPARSECL_COLD void dump(const entry& known, const std::filesystem::path& folder) const {
        const std::string source = generate_source(known.made_from, *profile_);
        replace_file(folder / join({known.name, "-", checksum(source), ".cl"}), source);
    }

    SPARSECL_COLD handle<cl_program> load_or_build(const std::string& source,
                                                   const operator_code* operators) {
        const std::string key =
            join({device_->platform, "\n", device_->name, "\n", device_->driver, "\n",
                  device_text(device_->id, CL_DEVICE_VERSION), "\n", options, "\n", source});
        if (handle<cl_program> stored = from_binary(disk_.load(key))) return stored;

        const char* text = source.c_str();
        auto program = create("clCreateProgramWithSource", clCreateProgramWithSource, context_, 1U,
                              &text, nullptr);
        if (const cl_int status = build(program.get()); status != CL_SUCCESS)
            fail<build_error>({"a kernel did not build on ", device_->name, " (OpenCL error ",
                               status, ")", operators != nullptr ? operators->expressions : "",
                               ":\n",
                               query_text(clGetProgramBuildInfo, program.get(), device_->id,
                                          cl_program_build_info{CL_PROGRAM_BUILD_LOG})});
        ++builds_from_source_;
        if (disk_.is_on()) disk_.store(key, binary_of(program.get()));
        return program;
    }

    cl_int build(cl_program program) const {
        return clBuildProgram(program, 1, &device_->id, options, nullptr, nullptr);
    }

    [[nodiscard]] handle<cl_program> from_binary(std::string_view binary) const {
        if (binary.empty()) return {};
        const std::size_t size = binary.size();
        const auto* bytes = reinterpret_cast<const unsigned char*>(binary.data());
        handle program(
            clCreateProgramWithBinary(context_, 1, &device_->id, &size, &bytes, nullptr, nullptr));
        if (!program || build(program.get()) != CL_SUCCESS) return {};
        return program;
    }

    /// Empty if the driver gives none, or if an adopted context has several devices.
    static std::string binary_of(cl_program program) {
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

    cl_context context_;
    const device_info* device_;
    const device_profile* profile_;
    disk_cache disk_;
    std::filesystem::path dump_folder_;
    std::list<entry> entries_;
    std::size_t builds_from_source_ = 0;
};

} // namespace sparsecl::detail
