// Spreads the host's conversions and checks, none of which is timed, over its cores.
#pragma once

#include <algorithm>
#include <future>
#include <vector>

namespace bench {

/// Calls work(begin, end) for ranges that together cover `count` items.
template <class Work>
void in_ranges(std::size_t count, const Work& work) {
    const std::size_t cores = std::max(std::thread::hardware_concurrency(), 1U);
    const std::size_t step = std::max<std::size_t>(count / cores + 1, 4096);
    std::vector<std::future<void>> tasks;
    for (std::size_t begin = 0; begin < count; begin += step)
        tasks.push_back(std::async(std::launch::async, work, begin, std::min(begin + step, count)));
    for (std::future<void>& task : tasks) task.get();
}

template <class Work>
void for_each_row(std::size_t rows, const Work& work) {
    in_ranges(rows, [&](std::size_t begin, std::size_t end) {
        for (std::size_t i = begin; i < end; ++i) work(i);
    });
}

} // namespace bench
