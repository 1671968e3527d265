// Every rank runs every case. A failure on one ends them all, or the others would wait for it.
#define CATCH_CONFIG_RUNNER
#include "support/files.hpp"
#include "support/ranks.hpp"

int main(int argc, char** argv) try {
    constexpr int skipped = 77; // for CTest
    int thread_level = 0;
    MPI_Init_thread(&argc, &argv, MPI_THREAD_FUNNELED, &thread_level);
    const bool lacks_data = argc > 1 && std::string_view(argv[1]).starts_with("[data]") &&
                            !test::fs::exists(test::data_folder() / "matrices");
    if (lacks_data) {
        std::cout << "Skipped: there is no test data in " << test::data_folder() << '\n';
    } else {
        Catch::Session session;
        session.configData().abortAfter = 1;
        if (session.run(argc, argv) != 0) MPI_Abort(MPI_COMM_WORLD, 1);
    }
    test::shared_ranks.reset();
    MPI_Finalize();
    return lacks_data ? skipped : 0;
} catch (const std::exception& failure) {
    std::cerr << failure.what() << '\n';
    return 1;
}
