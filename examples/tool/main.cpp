// The sparsecl tool: try a matrix on your device before you write any code.
#include "check.hpp"
#include "eigen.hpp"
#include "graph.hpp"
#include "solve.hpp"
#include "trsv.hpp"

namespace {

constexpr std::string_view usage = R"(Usage:
  sparsecl devices                list the OpenCL devices; * marks the one in use
  sparsecl check                  test and time each kind of operation on that device, in a minute
  sparsecl info   MATRIX          shape, symmetry, row lengths, a spy plot, the time of each format
  sparsecl spmv   MATRIX [X]      compute A x
  sparsecl spgemm MATRIX MATRIX   compute A B
  sparsecl trsv   MATRIX [B]      solve with a triangle of A, given --lower or --upper
  sparsecl solve  MATRIX [B]      solve A x = b, for each column of B
  sparsecl eigen  MATRIX [MASS]   find a few pairs of K x = lambda x, or of K x = lambda M x
  sparsecl graph  bfs|sssp|pagerank|triangles|components MATRIX
                                  take entry (i, j) as an edge from i to j

MATRIX and MASS are Matrix Market files, which may be compressed (gz, bz2, xz, zst) or in an archive
(tar, zip). Or they are model problems: poisson2d:N, poisson3d:N, box27:N, fem3dof:N, ragged27:N,
mesh3d:N, road:N, circuit:N or rmat:S.
X and B are such files of a vector, or bare numbers, one a line. They default to ones, or B to the
right side that MATRIX holds, as AmgX and Lis write it.

Options:
  --type T                        double, float, complex or complex-float; default: as the files
                                  are, in double precision if the device has it or for solve
  -o FILE                         write the result as Matrix Market; graph: a value a vertex
                                  FILE may end in .gz, .bz2, .xz or .zst, or be - for the output
  --format F                      spmv: csr (the default), coo, ell, hyb, mcsr, sell, bsr,
                                  block-ell, cached-ell, or auto for the fastest layout
  --transpose                     spmv: multiply by the transpose of A
                                  spgemm: compute A times the transpose of B
                                  trsv: solve with the transpose of the triangle
  --unit                          trsv: take the diagonal as ones

Options of check:
  --entries N                     the size of its largest matrices; default: to suit the device

Options of eigen, which lists the eigenvalues in ascending order, as -o writes them:
  --count N                       default: 6
  --largest                       not the smallest; of an unsymmetric matrix, both go by magnitude
  --near S                        the nearest to S, such as 2.5 or 2.5-1e3i
  --vectors FILE                  write the eigenvectors as columns
  --tol T                         the relative residual; default: 1e-8, 1e-4 in float, or rounding
  --max-iterations N              default: 10000
  --coordinates FILE              a row for each node of a solid, which speeds up the smallest

Options of graph:
  --source V                      bfs, sssp: where to start, counted from 1; default: 1
  --abs                           sssp: weigh the edges by the magnitudes of the entries
  --damping D                     pagerank; default: 0.85
  --tol T                         pagerank: the last change's 1-norm; default: 1e-10, 1e-6 in float
  --max-iterations N              pagerank; default: 1000

Options of solve, which chooses whichever of --solver and --precond is not given:
  --config FILE                   settings as key=value words, which the options below override
  --guess FILE                    start from this x, not from zero
  --null-space FILE               keep x orthogonal to the file's columns
  --history FILE                  write the residual after each iteration as Matrix Market
  --inner S                       precondition with this solver, to which --precond then applies
  --inner-tol T                   its tolerance; default: 1e-2
  --near-null FILE                amg: a column for each vector that A nearly maps to zero
  --coordinates FILE              amg, ams: a row for each node; gives a solid its rigid-body modes
  --gradient FILE                 ams: the discrete gradient, with a row for each edge
  --mass FILE                     schur: the pressures' mass matrix, in place of the commutator
)";

constexpr std::string_view closing_notes = R"(
SPARSECL_DEVICE chooses the device, by its index or part of its name.
SPARSECL_PROFILING=1 shows the time of each kernel, and writes sparsecl-profile.txt and .json.
Exit status: 0 on success, 1 if a solve, an eigenpair or PageRank did not converge or is not finite
or a check was wrong, 2 on an error.
)";

int run(std::span<char* const> words) {
    using namespace tool;
    for (const std::string_view word : words)
        if (word == "--help" || word == "-h") {
            std::cout << usage << help_on_settings() << closing_notes;
            return 0;
        }
    if (words.empty())
        refuse({"name a command: devices, check, info, spmv, spgemm, trsv, solve, eigen or graph; "
                "see sparsecl --help"});
    const std::string_view command = words[0];
    const auto rest = words.subspan(1);

    if (command == "--version") {
        std::cout << "sparsecl " << SPARSECL_VERSION_MAJOR << '.' << SPARSECL_VERSION_MINOR << '.'
                  << SPARSECL_VERSION_PATCH << '\n';
        return 0;
    }
    if (command == "devices") {
        const arguments none(rest, 0, 0, {});
        return list_devices();
    }
    if (command == "check") return check(arguments(rest, 0, 0, {"--entries"}));
    if (command == "info") {
        inputs given(arguments(rest, 1, 1, {"--type"}));
        return given.with_type([&]<class Value>(Value) { return info<Value>(given); });
    }
    if (command == "spmv") {
        const arguments args(rest, 1, 2, {"--type", "-o", "--format"}, {"--transpose"});
        inputs given(args, content::x);
        return given.with_type([&]<class Value>(Value) { return spmv<Value>(given, args); });
    }
    if (command == "spgemm") {
        const arguments args(rest, 2, 2, {"--type", "-o"}, {"--transpose"});
        inputs given(args, content::matrix);
        return given.with_type([&]<class Value>(Value) { return spgemm<Value>(given, args); });
    }
    if (command == "trsv") {
        const arguments args(rest, 1, 2, {"--type", "-o"},
                             {"--lower", "--upper", "--unit", "--transpose"});
        inputs given(args);
        return given.with_type([&]<class Value>(Value) { return trsv<Value>(given, args); });
    }
    if (command == "solve") return solve(solve_arguments(rest));
    if (command == "eigen") return eigen(rest);
    if (command == "graph") {
        const std::string_view algorithm = rest.empty() ? "" : rest[0];
        const arguments args = graph_arguments(algorithm, rest.subspan(rest.empty() ? 0 : 1));
        inputs given(args);
        return given.with_type(
            [&]<class Value>(Value) { return graph<Value>(algorithm, given, args); });
    }
    refuse({"unknown command ", command,
            "; choose from devices, check, info, spmv, spgemm, trsv, solve, eigen and graph"});
}

int report_error(std::string message) {
    // File names and build logs may hold line ends or terminal controls.
    std::replace_if(
        message.begin(), message.end(), [](unsigned char c) { return c < ' '; }, ' ');
    std::cerr << "sparsecl: " << message << '\n';
    return 2;
}

} // namespace

int main(int argc, char** argv) try {
    const int status = run(std::span(argv, static_cast<std::size_t>(argc)).subspan(1));
    return std::cout.flush() ? status : report_error("cannot write to standard output");
} catch (const std::bad_alloc&) {
    return report_error("out of host memory");
} catch (const std::exception& failure) {
    return report_error(failure.what());
}
