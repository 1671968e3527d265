// The matrices that the words of the command line stand for.
#include "mesh_files.hpp"
#include "variations.hpp"

#include <tool/input_stream.hpp>

#include <future>
#include <regex>
#include <set>

namespace bench {
namespace {

using names = std::vector<std::string>;

struct model_set {
    std::string word;
    std::string set;
    names models;
    /// For a varied set, which also takes another seed.
    variation shuffle = variation::none;
};

names with(names models, const std::string& one_more) {
    models.push_back(one_more);
    return models;
}

std::vector<model_set> model_sets() {
    const names definite{"poisson3d:200", "box27:128", "fem3dof:64", "ragged27:150",
                         "mesh3d:4000000"};
    const names medium{"poisson3d:128", "poisson2d:128", "box27:64",     "fem3dof:32",
                       "ragged27:64",   "mesh3d:500000", "road:2000000", "rmat:15"};
    const names other_definite{"poisson3d:141", "box27:91", "fem3dof:45", "ragged27:107",
                               "mesh3d:1500000"};
    const names other_medium{"poisson3d:91", "poisson2d:181", "box27:45",    "fem3dof:23",
                             "ragged27:45",  "mesh3d:190000", "road:750000", "rmat:14"};
    return {
        {"large", "large",
         with(with(with(definite, "road:12000000"), "circuit:6000000"), "rmat:21")},
        {"product", "product", medium},
        {"memory", "memory", {"box27:128"}},
        {"solve", "solve", with(medium, "circuit:1000000")},
        {"krylov", "krylov", with(definite, "poisson2d:128")},
        {"krylov", "krylov-ic0", {"poisson3d:128", "poisson2d:128"}},
        {"graph", "graph", {"rmat:22", "road:2000000", "poisson2d:1000"}},
        {"numbering", "numbering", other_definite},
        {"varied", "large",
         with(with(with(other_definite, "road:4500000"), "circuit:2300000"), "rmat:20"),
         variation::shuffled},
        {"varied", "product", other_medium, variation::shuffled},
        // A solve needs the diagonal to stay where it is.
        {"varied", "solve", with(other_medium, "circuit:370000"), variation::renumbered},
        {"varied", "krylov", other_definite, variation::renumbered},
    };
}

using shared_matrix = std::shared_ptr<const scl::host_csr<double>>;

shared_matrix share(scl::host_csr<double> a) {
    return std::make_shared<const scl::host_csr<double>>(std::move(a));
}

std::optional<named_matrix> read_real(const std::string& name, const fs::path& path) {
    tool::input_stream stream(path.string());
    scl::detail::matrix_market::reader reader(stream, path.string());
    if (reader.is_complex()) return {};
    const shared_matrix a = share(reader.read_csr<double, std::int32_t>());
    if (a->nnz() <= 50'000) return {};
    return named_matrix{name, "real", a};
}

named_matrix read_mesh(const std::string& name, const fs::path& path) {
    std::ifstream file(path, std::ios::binary);
    return {name, "mesh", share(read_matrix(file))};
}

/// Makes the matrices that are wanted, each in a thread of its own.
class loader {
public:
    /// `make` is called with the name and the `arguments`.
    template <class Make, class... Arguments>
    void start(const std::string& name, Make make, Arguments... arguments) {
        if (!std::regex_search(name, wanted)) return;
        started_.push_back(std::async(std::launch::async, [=]() -> std::optional<named_matrix> {
            return make(name, arguments...);
        }));
    }

    void start_folder(const fs::path& folder) {
        for (const fs::path& path : std::set<fs::path>(fs::directory_iterator(folder), {}))
            if (const std::string name = path.filename().string();
                name.ends_with(".mtx") || name.ends_with(".mtx.gz")) {
                // Maxwell's gradient and nodes are no part of the real set.
                if (!name.starts_with("maxwell_"))
                    start(name.substr(0, name.rfind(".mtx")), read_real, path);
            }
        for (const std::string name :
             {"tet_p1", "tet_p2", "elasticity", "plate", "reservoir", "supg2d"})
            if (const fs::path path = folder / (name + ".bin"); fs::exists(path))
                start(name, read_mesh, path);
    }

    std::vector<named_matrix> finish() {
        std::vector<named_matrix> matrices;
        for (auto& task : started_)
            if (const std::optional<named_matrix> a = task.get()) matrices.push_back(*a);
        return matrices;
    }

    std::regex wanted{""};

private:
    std::vector<std::future<std::optional<named_matrix>>> started_;
};

/// A 7-point stencil of dense cells, as in a discontinuous Galerkin code.
named_matrix dense_cells(const std::string& name, std::size_t side, std::size_t nodes_an_edge) {
    auto a = scl::detail::models::stencil_pattern<double, std::int32_t>(
        {.corners = false, .unknowns = side}, nodes_an_edge, 1);
    a.values = random_vector<double>(a.nnz());
    return {name, "blocks", share(std::move(a))};
}

named_matrix generate(const std::string& name, const std::string& model, const std::string& set,
                      bool is_varied, variation how) {
    const scl::model_options options{.seed = is_varied || set == "numbering" ? 2U : 1U,
                                     .symmetric_values =
                                         set.starts_with("krylov") || set == "numbering"};
    return {name, is_varied ? set + "-varied" : set,
            share(varied(scl::model_problem<double>(model, options), how))};
}

} // namespace

std::vector<named_matrix> load(const std::vector<std::string>& words) {
    constexpr std::string_view option = "--matrices=";
    loader all;
    for (const std::string& word : words) {
        bool is_known = word == "amg" || word == "blocks" || word.starts_with(option);
        if (word.starts_with(option)) all.wanted = word.substr(option.size());
        for (const model_set& known : model_sets()) {
            if (known.word != word) continue;
            is_known = true;
            const bool is_varied = known.shuffle != variation::none;
            for (const std::string& model : known.models)
                for (const variation how : {variation::none, known.shuffle, variation::perturbed}) {
                    all.start(model + suffix_of(how), generate, model, known.set, is_varied, how);
                    if (!is_varied) break;
                }
        }
        if (word == "blocks")
            for (const auto& [side, nodes] : {std::pair(2U, 120U), {8, 48}, {35, 18}, {64, 12}})
                all.start(scl::detail::join({"cells", side, ":", nodes}), dense_cells, side, nodes);
        if (is_known) continue;
        if (fs::is_directory(word))
            all.start_folder(word);
        else
            all.start(word, generate, word, "other", false, variation::none);
    }
    return all.finish();
}

} // namespace bench
