// What the standard library cannot tell of the process's own streams.
#pragma once

#include <string>

#ifdef _WIN32
#include <io.h>
#else
#include <sys/stat.h>
#include <unistd.h>
#endif

namespace tool {

#ifdef _WIN32

inline bool errors_go_to_terminal() {
    return _isatty(2) != 0;
}

inline bool is_standard_output(const std::string& path) {
    return path == "-";
}

#else

inline bool errors_go_to_terminal() {
    return isatty(STDERR_FILENO) != 0;
}

inline bool is_standard_output(const std::string& path) {
    struct stat named {};
    struct stat open {};
    return path == "-" || (path != "/dev/null" && stat(path.c_str(), &named) == 0 &&
                           fstat(STDOUT_FILENO, &open) == 0 && named.st_dev == open.st_dev &&
                           named.st_ino == open.st_ino);
}

#endif

} // namespace tool
