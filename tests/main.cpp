#define CATCH_CONFIG_RUNNER
#include "support/catch.hpp"
#include "support/device.hpp"
#include "support/files.hpp"

namespace {

int cut_short = 0;

} // namespace

// On a device without double precision, a case ends where it first needs that.
CATCH_TRANSLATE_EXCEPTION(const sparsecl::device_error& failure) {
    if (!test::context().device().has_fp64 && test::contains(failure.what(), "no double precision"))
        ++cut_short;
    return failure.what();
}

int main(int argc, char** argv) try {
    constexpr int skipped = 77; // for CTest
    const bool wants_data = argc > 1 && std::string_view(argv[1]).starts_with("[data]");
    if (wants_data && !test::fs::exists(test::data_folder() / "matrices")) {
        std::cout << "Skipped: there is no test data in " << test::data_folder() << '\n';
        return skipped;
    }
    const int failures = Catch::Session().run(argc, argv);
    if (cut_short != 0)
        std::cout << "Skipped: " << cut_short << " of these need double precision\n";
    return failures == cut_short ? 0 : 1;
} catch (const std::exception& failure) {
    std::cerr << failure.what() << '\n';
    return 1;
}
