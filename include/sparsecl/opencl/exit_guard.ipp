// The bodies of exit_guard.hpp.
#pragma once

#include "exit_guard.hpp"

#include <cstdlib>

namespace sparsecl::detail {

SPARSECL_BODY exit_guard::exit_guard(cl_command_queue queue, std::string_view platform)
    : queue_(queue), finishes_at_exit_(platform != "Oclgrind") {
    const std::lock_guard lock(turn);
    guards().insert(this);
    [[maybe_unused]] static const int once = std::atexit(finish_all);
}

SPARSECL_BODY exit_guard::~exit_guard() {
    if (is_exiting) return;
    clFinish(queue_);
    const std::lock_guard lock(turn);
    guards().erase(this);
}

SPARSECL_BODY void exit_guard::expect_compiling() {
    struct last_word {
        ~last_word() {
            const std::lock_guard lock(turn);
            if (!is_exiting && (last_release != nullptr || !guards().empty()))
                std::atexit(finish_all);
        }
    };
    thread_local const last_word at_thread_end;
}

SPARSECL_BODY void exit_guard::release_in_time(void (*release)()) const {
    if (!finishes_at_exit_) return release();
    const std::lock_guard lock(turn);
    last_release = release;
}

SPARSECL_BODY std::set<const exit_guard*>& exit_guard::guards() {
    static std::set<const exit_guard*> all;
    return all;
}

SPARSECL_BODY void exit_guard::finish_all() {
    if (is_exiting.exchange(true)) return;
    const std::lock_guard lock(turn);
    for (const exit_guard* guard : guards())
        if (guard->finishes_at_exit_) clFinish(guard->queue_);
    if (last_release != nullptr) last_release();
}

} // namespace sparsecl::detail
