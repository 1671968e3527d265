// Small cases for the kernels that otherwise only several ranks reach.
#include "support/systems.hpp"

#include <sparsecl/operations/collective.hpp>

#include <../kernels/distributed/border.cl>
#include <../kernels/distributed/border_dots.cl>
#include <../kernels/distributed/numbering.cl>
#include <../kernels/distributed/pack.cl>

using namespace scl::detail;
using numbers = std::vector<double>;
using indices = std::vector<std::int32_t>;
using globals = std::vector<std::int64_t>;
using test::context;

namespace {

template <class T>
buffer on_device(const std::vector<T>& list) {
    return buffer::from_host(context(), tag_of<T>, list.size(), list.data());
}

/// Runs a kernel of numbering.cl over n items, and checks its last argument.
template <class T, class... Arguments>
void check_step(const char* name, std::size_t n, const std::vector<T>& expected,
                const Arguments&... arguments) {
    INFO(name);
    const buffer result = buffer::scratch(context(), tag_of<T>, expected.size());
    map(context(), {{kernels::numbering}, tag_of<int>, tag_of<int>}, name, n, arguments..., result);
    CHECK(result.to_host<T>() == expected);
}

/// The other process has the same numbers.
struct with_a_twin final : collective {
    void add_up(type_tag /*type*/, void* values, std::size_t count,
                const step& /*meanwhile*/) const override {
        for (double& value : std::span(static_cast<double*>(values), count)) value *= 2;
    }
    void take_largest(std::span<double> /*values*/) const override {}
    void follow_first(void* /*bytes*/, std::size_t /*size*/) const override {}
    [[nodiscard]] place place_of(std::size_t own) const override { return {0, 2 * own}; }
    void run_together(const step& work) const override { work(); }
    void run_unchecked(const scl::context& /*ctx*/, const step& work) const override { work(); }
    bool run_alone(const step& work) const override { return work(), true; }
};

} // namespace

TEST_CASE("a rank's indices and the global ones translate", "[device][small]") {
    constexpr std::int64_t first = std::int64_t{1} << 33U;
    const std::array<cl_ulong, 4> counts{1, 2, first, 2};
    const buffer ghosts = on_device(globals{7, first + 9});
    check_step("make_global", 5, globals{7, first, first + 1, first + 9, -1},
               on_device(indices{0, 1, 2, 3, -1}), counts, ghosts);
    check_step("make_local", 5, indices{3, 2, 0, -1, -1},
               on_device(globals{first + 9, first + 1, 7, 8, first + 10}), counts, ghosts);
    check_step("flag_distinct", 5, indices{1, 0, 0, 0, 1}, on_device(globals{3, 3, -1, 5, 7}),
               size_pair{4, 7});
    check_step("number_flagged", 3, globals{19, -1, 20}, on_device(indices{0, 1, 1, 2}),
               std::size_t{1}, std::size_t{20});
    check_step("flag_known", 2, indices{0, 1}, on_device(indices{-1, 0}));
    check_step("shift_indices", 2, indices{1, 12}, on_device(indices{1, 2}), std::size_t{2},
               std::size_t{10});

    // A ghost's row, and three own ones.
    const buffer offsets = on_device(indices{0, 1, 3, 3, 5});
    check_step("list_entries", 2, indices{3, 4, 1, 2}, on_device(indices{2, 0}), offsets,
               std::size_t{1}, on_device(indices{0, 2, 4}));
    const buffer columns = on_device(indices{0, 0, 1, 3, 4});
    check_step("count_outer_entries", 3, indices{1, 0, 1}, offsets, columns, std::size_t{1},
               size_pair{1, 4});
    check_step("list_outer_entries", 2, indices{1, 4}, offsets, columns, std::size_t{1},
               size_pair{1, 4}, on_device(indices{0, 2}), on_device(indices{0, 1, 2}));
    check_step("renumber_run", 2, indices{1, 3}, columns, std::size_t{2}, offsets, std::size_t{0});
    check_step("flag_filled_rows", 5, indices{1, 1, 0, 1, 1}, offsets);
    check_step("pair_rows_with_owners", 1, globals{5, 305}, on_device(indices{5}),
               on_device(indices{0, 2}), on_device(indices{0, 1}), ghosts, std::size_t{5},
               on_device(globals{0, first, first + 9, first + 9, first + 10}), std::size_t{100});
}

TEST_CASE("what ranks exchange is packed, and added in its place", "[device][small]") {
    const buffer y = on_device(numbers{1, 2, 3, 4, 5, 6});
    const buffer rows = on_device(indices{2, 0});
    const buffer terms = buffer::scratch(context(), tag_of<double>, 4);
    const size_pair by_column{1, 3};
    map(context(), {{kernels::pack}, tag_of<int>, tag_of<int>}, "pack_rows", 8, size_pair{2, 2},
        rows, y.memory(), std::size_t{0}, by_column, terms.memory(), std::size_t{0});
    CHECK(terms.to_host<double>() == numbers{3, 6, 1, 4});
    map(context(), {{kernels::border}, tag_of<double>, tag_of<int>}, "add_to_border", 4,
        std::size_t{2}, rows, terms, on_device(numbers{2, 0, 10}), y, std::size_t{0}, by_column);
    CHECK(y.to_host<double>() == numbers{-1, 2, -27, -4, 5, -54});
}

TEST_CASE("the border completes a product's dots, and an all-reduce their totals",
          "[device][small]") {
    const buffer rows = on_device(indices{0, 2});
    const buffer bits = on_device(indices{0});
    map(context(), {{kernels::border}, tag_of<double>, tag_of<int>}, "mark_border", 2, rows, bits);
    const buffer y = buffer::scratch(context(), tag_of<double>, 3);
    const product operands{scalar(1.0), strided::whole(on_device(numbers{1, 2, 3})), scalar(0.0),
                           strided::whole(y)};
    constexpr std::size_t channels = 9;
    const product_dots dots{make_partials(context(), tag_of<double>, channels)};
    dots.partials.set_to_zero();
    const std::size_t filled =
        storage_of(test::on_device(test::laplacian<double>(3, 3)))
            .multiply_with_dots(operands, {.partials = dots.partials, .skipped = bits});
    program_key program = product_program(y.type(), true, &dots);
    program.add(kernels::border_dots).index = rows.type();
    map(context(), program, "add_to_border_with_dots", 2, rows, on_device(numbers{10, 20}), filled,
        operands, dots.partials, dots.weights);
    CHECK(y.to_host<double>() == numbers{11, 0, 27});

    // A few totals go back as an argument, and more through a buffer.
    for (const std::size_t shared : {std::size_t{2}, channels}) {
        pending_all_reduce noted;
        noted.note(0, shared, filled);
        noted.share(dots.partials, with_a_twin());
    }
    const real_totals totals = read_real_totals(dots.partials, filled, reduction::sum);
    CHECK((totals[0] == 4 * (11 + 81) && totals[1] == 4 * (121 + 729)));
}
