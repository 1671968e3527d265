#define CATCH_CONFIG_RUNNER
#include "support/catch.hpp"
#include "support/device.hpp"
#include "support/files.hpp"

int main(int argc, char** argv) try {
    constexpr int skipped = 77; // for CTest
    const bool wants_data = argc > 1 && std::string_view(argv[1]).starts_with("[data]");
    if (wants_data && !test::fs::exists(test::data_folder() / "matrices")) {
        std::cout << "Skipped: there is no test data in " << test::data_folder() << '\n';
        return skipped;
    }
    const int failures = Catch::Session().run(argc, argv);
    test::shared_context.reset();
    return failures == 0 ? 0 : 1;
} catch (const std::exception& failure) {
    std::cerr << failure.what() << '\n';
    return 1;
}
