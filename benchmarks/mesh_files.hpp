// The systems that meshes/write.py left in a folder.
#pragma once

#include "harness.hpp"

#include <fstream>
#include <iostream>
#include <set>

namespace bench {

namespace fs = std::filesystem;

template <class T>
std::vector<T> read_array(std::istream& file, std::size_t count) {
    std::vector<T> array(count);
    file.read(static_cast<char*>(static_cast<void*>(array.data())),
              static_cast<std::streamsize>(count * sizeof(T)));
    require(file.good(), "a file of the mesh set is cut short");
    return array;
}

struct file_header {
    explicit file_header(std::istream&& file) : file_header(file) {}
    explicit file_header(std::istream& file) {
        const auto words = read_array<std::size_t>(file, 4);
        rows = words[0];
        entries = words[1];
        kind = {static_cast<int>(words[2]), words[3] != 0, 0};
    }

    std::size_t rows;
    std::size_t entries;
    system_kind kind{};
};

inline scl::host_csr<double> read_matrix(std::istream& file) {
    const file_header header(file);
    return {header.rows, header.rows, read_array<std::int32_t>(file, header.rows + 1),
            read_array<std::int32_t>(file, header.entries),
            read_array<double>(file, header.entries)};
}

struct mesh_system {
    mesh_system(const scl::context& ctx, const fs::path& path) {
        std::ifstream file(path, std::ios::binary);
        a = read_matrix(file);
        b = read_array<double>(file, a.rows);
        if (std::ifstream xyz(path.string() + ".xyz", std::ios::binary); xyz)
            coordinates.emplace(ctx, a.rows / 3, 3, read_array<double>(xyz, a.rows));
        if (std::ifstream masses(path.string() + ".mass", std::ios::binary); masses)
            mass = read_matrix(masses);
        if (const std::string stem = fs::path(path).replace_extension().string();
            fs::exists(stem + "_gradient.mtx")) {
            gradient.emplace(ctx, scl::read_matrix_market<double>(stem + "_gradient.mtx"));
            coordinates.emplace(ctx, scl::read_matrix_market_dense<double>(stem + "_nodes.mtx"));
        }
    }

    scl::host_csr<double> a;
    std::vector<double> b;
    std::optional<scl::host_csr<double>> mass;
    std::optional<scl::dense_matrix<double>> coordinates;
    std::optional<scl::csr_matrix<double>> gradient;
};

using source = std::function<const mesh_system&()>;

/// Calls add(ctx, name, kind, system) for each system of the folder, and runs what that registered.
template <class Add>
int run_on_folder(int argc, char** argv, Add add) try {
    const scl::context ctx = start_run(argc, argv);
    require(argc == 2, "name the folder that benchmarks/meshes/write.py filled");
    for (const fs::path& path : std::set<fs::path>(fs::directory_iterator(argv[1]), {})) {
        if (path.extension() != ".bin") continue;
        const std::string name = path.stem().string();
        const file_header header(std::ifstream(path, std::ios::binary));
        benchmark::AddCustomContext(
            "size of " + name,
            scl::detail::join({header.rows, " ", header.rows, " ", header.entries}));
        add(ctx, name, header.kind, [=]() -> const mesh_system& {
            return operands_named<mesh_system>(
                name, [&] { return std::make_shared<mesh_system>(ctx, path); });
        });
    }
    return finish_run();
} catch (const std::exception& failure) {
    std::cerr << failure.what() << '\n';
    return 2;
}

} // namespace bench
