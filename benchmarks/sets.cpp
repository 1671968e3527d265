// The matrices that the words of the command line stand for.
#include "harness.hpp"
#include "variations.hpp"

#include <tool/input_stream.hpp>

#include <future>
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

void load_folder(const std::filesystem::path& folder, std::vector<named_matrix>& matrices) {
    const std::set<std::filesystem::path> files(std::filesystem::directory_iterator(folder), {});
    for (const auto& path : files) {
        const std::string name = path.filename().string();
        if (!name.ends_with(".mtx") && !name.ends_with(".mtx.gz")) continue;
        tool::input_stream stream(path.string());
        scl::detail::matrix_market::reader reader(stream, path.string());
        if (reader.is_complex()) continue;
        const shared_matrix a = share(reader.read_csr<double, std::int32_t>());
        if (a->nnz() > 50'000) matrices.push_back({name.substr(0, name.rfind(".mtx")), "real", a});
    }
}

/// A 7-point stencil of dense cells, as in a discontinuous Galerkin code.
named_matrix dense_cells(std::size_t side, std::size_t nodes_an_edge) {
    auto a = scl::detail::models::stencil_pattern<double, std::int32_t>(
        {.corners = false, .unknowns = side}, nodes_an_edge, 1);
    a.values = random_vector<double>(a.nnz());
    return {scl::detail::join({"cells", side, ":", nodes_an_edge}), "blocks", share(std::move(a))};
}

named_matrix generate(const std::string& model, const std::string& set, bool is_varied,
                      variation how) {
    const scl::model_options options{.seed = is_varied ? 2U : 1U,
                                     .symmetric_values = set.starts_with("krylov")};
    return {model + suffix_of(how), is_varied ? set + "-varied" : set,
            share(varied(scl::model_problem<double>(model, options), how))};
}

} // namespace

std::vector<named_matrix> load(const std::vector<std::string>& words) {
    std::vector<std::future<named_matrix>> models;
    const auto start = [&](auto... call) {
        models.push_back(std::async(std::launch::async, call...));
    };
    std::vector<named_matrix> matrices;
    for (const std::string& word : words) {
        const std::size_t before = models.size();
        for (const model_set& known : model_sets()) {
            if (known.word != word) continue;
            const bool is_varied = known.shuffle != variation::none;
            for (const std::string& model : known.models)
                for (const variation how : {variation::none, known.shuffle, variation::perturbed}) {
                    start(generate, model, known.set, is_varied, how);
                    if (!is_varied) break;
                }
        }
        if (word == "blocks")
            for (const auto& [side, nodes] : {std::pair(2U, 120U), {8, 48}, {35, 18}, {64, 12}})
                start(dense_cells, side, nodes);
        if (models.size() != before || word == "amg") continue;
        if (std::filesystem::is_directory(word))
            load_folder(word, matrices);
        else
            start(generate, word, "other", false, variation::none);
    }
    for (auto& model : models) matrices.push_back(model.get());
    return matrices;
}

} // namespace bench
