// Usage: mpiexec -n RANKS sparsecl_partitions FILE...
// The iterations to a true residual of 1e-8 on systems of meshes/write.py, in slabs and unevenly.
#include "mesh_files.hpp"
#include "on_ranks.hpp"

#include <sparsecl/distributed/distributed.hpp>

#ifdef WITH_HYPRE
#include "peers/hypre_ranks.hpp"
#endif

namespace dist = sparsecl::distributed;

namespace bench {
namespace {

/// In whole nodes. Unevenly, the ranks' shares are as 2 : 7 : 0 : 1 : 4, again and again.
dist::partition partition_of(const dist::communicator& comm, std::size_t rows, std::size_t block,
                             bool is_even) {
    constexpr std::array<std::size_t, 5> shares{2, 7, 0, 1, 4};
    const auto before = [&](int rank) {
        std::size_t sum = 0;
        for (std::size_t r = 0; std::cmp_less(r, rank); ++r)
            sum += is_even ? 1 : shares[r % shares.size()];
        return sum;
    };
    const auto first = [&](int rank) {
        return rows / block * before(rank) / before(comm.size()) * block;
    };
    return {comm, first(comm.rank() + 1) - first(comm.rank())};
}

scl::host_csr<double, std::int64_t> rows_of(const scl::host_csr<double>& a,
                                            const dist::partition& rows) {
    const auto offsets =
        std::span(a.row_offsets).subspan(static_cast<std::size_t>(rows.first()), rows.count() + 1);
    scl::host_csr<double, std::int64_t> own{
        rows.count(),
        a.cols,
        {offsets.begin(), offsets.end()},
        {a.columns.begin() + offsets.front(), a.columns.begin() + offsets.back()},
        {a.values.begin() + offsets.front(), a.values.begin() + offsets.back()}};
    for (std::int64_t& offset : own.row_offsets) offset -= offsets.front();
    return own;
}

void run(const dist::communicator& comm, const fs::path& path, bool is_even) {
    const system_kind kind = file_header(std::ifstream(path, std::ios::binary)).kind;
    const mesh_system system(comm.context(), path);
    const auto block = static_cast<std::size_t>(kind.block_size);
    const dist::partition rows = partition_of(comm, system.a.rows, block, is_even);
    const auto first = static_cast<std::size_t>(rows.first());
    const auto own = rows_of(system.a, rows);
    const std::span own_b = std::span(system.b).subspan(first, rows.count());
    const auto tell = [&](std::string_view who, auto iterations, const dist::vector<double>& x) {
        // The host rounds differently.
        const bool is_solved =
            relative_distance(problem_of(system.a, x.gather()).product(), system.b) < 1.1e-8;
        if (comm.rank() == 0)
            std::cout << path.stem().string() << ' ' << comm.size()
                      << (is_even ? " slabs " : " uneven ") << who << ' '
                      << (is_solved ? std::to_string(iterations) : "fails") << '\n';
    };

    std::optional<scl::dense_matrix<double>> nodes;
    if (system.coordinates) {
        const std::vector<double> all = system.coordinates->to_host().values;
        nodes.emplace(comm.context(), rows.count() / 3, 3,
                      std::span(all).subspan(first, rows.count()));
    }
    const scl::linear_solver solver(
        dist::matrix(rows, rows, own),
        scl::problem_data<double>{.coordinates = nodes ? &*nodes : nullptr},
        "precond=amg max-iterations=500");
    dist::vector<double> x(rows);
    tell("sparsecl", solver.solve(dist::vector(rows, own_b), x).iterations, x);
#ifdef WITH_HYPRE
    for (const bool as_on_gpus : {false, true}) {
        const hypre_solution found = solve_with_hypre(rows, own, own_b.data(), kind, as_on_gpus);
        tell(as_on_gpus ? "hypre-pmis" : "hypre", found.iterations,
             dist::vector(rows, found.own_x));
    }
#endif
}

} // namespace
} // namespace bench

int main(int argc, char** argv) {
    bench::run_on_ranks(argc, argv, [&] {
        const dist::communicator comm;
        if (comm.rank() == 0) std::cout << comm.context().device().name << '\n';
        for (const char* path : std::span(argv, static_cast<std::size_t>(argc)).subspan(1))
            for (const bool is_even : {true, false}) bench::run(comm, path, is_even);
    });
}
