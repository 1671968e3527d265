// Stands between the tests and the driver. It fails calls, pretends limits, counts what is held
// and lists the kernels that ran.
#pragma once

#include <sparsecl/opencl/api.hpp>

#include <cstdint>

namespace shim {

/// The device reports these, and is held to them.
struct limits {
    std::size_t group_size = SIZE_MAX;
    /// The same for each kernel, which the device's own limit does not show.
    std::size_t kernel_group_size = SIZE_MAX;
    std::size_t local_bytes = SIZE_MAX;
    /// The only size of sub-group on offer.
    std::size_t lanes = SIZE_MAX;
    std::size_t memory_bytes = SIZE_MAX;
    /// As on NVIDIA, a lack of memory shows at the next command and not at the allocation.
    bool allocates_late = false;
    /// With spaces between them.
    std::string hidden_extensions{};
    std::string added_extensions{};
    /// A text of the kernels' sources, and what a faulty compiler takes it for.
    std::pair<std::string, std::string> replaced{};
};

/// At first those of SPARSECL_TEST_GROUP_SIZE, _LOCAL_BYTES, _LANES and _HIDE.
limits& pretended();

class scoped_limits {
public:
    explicit scoped_limits(limits wanted) : old_(std::exchange(pretended(), std::move(wanted))) {}
    scoped_limits(const scoped_limits&) = delete;
    scoped_limits& operator=(const scoped_limits&) = delete;
    ~scoped_limits() { pretended() = std::move(old_); }

private:
    limits old_;
};

enum class call { allocation, build, enqueue };

/// While it lives, calls of one kind fail, except for the first `spared`.
struct fault {
    fault(call which, std::size_t successes);
    fault(const fault&) = delete;
    fault& operator=(const fault&) = delete;
    ~fault();

    call kind;
    std::size_t spared;
    bool has_struck = false;
};

struct holdings {
    /// References to contexts, queues, programs, kernels and buffers.
    std::ptrdiff_t handles = 0;
    std::size_t buffers = 0;
    std::size_t bytes = 0;
};

holdings held();

/// The most bytes that were held at one time since the last call.
std::size_t take_peak_bytes();

} // namespace shim
