# shellcheck shell=bash
# Sourced by the run scripts: installs what they need on Debian or Ubuntu, and builds into build/.

root=$(cd "$(dirname "${BASH_SOURCE[0]}")/.." && pwd)
build=$root/build
cores=$(nproc 2>/dev/null || getconf _NPROCESSORS_ONLN) # only nproc heeds a container's CPU set

# Installs those of the named packages that are missing, after saying so.
install_missing() {
    if ! command -v apt-get >/dev/null; then
        echo "This is not Debian or Ubuntu, so nothing is installed. Needed, by Debian's names: $*" >&2
        return
    fi
    local missing=() package sudo=()
    for package in "$@"; do
        [[ $(dpkg-query -W -f='${db:Status-Status}' "$package" 2>/dev/null) == installed* ]] ||
            missing+=("$package")
    done
    ((${#missing[@]})) || return 0
    echo "Installing with apt-get: ${missing[*]}" >&2
    ((EUID == 0)) || sudo=(sudo)
    "${sudo[@]}" apt-get update -qq >&2
    "${sudo[@]}" env DEBIAN_FRONTEND=noninteractive \
        apt-get install -y -qq --no-install-recommends "${missing[@]}" >&2
}

# Installs the library's needs and the named packages, then PoCL if no OpenCL device shows.
set_up() {
    local tools=()
    command -v c++ >/dev/null || tools+=(g++)
    command -v cmake >/dev/null || tools+=(cmake)
    command -v make >/dev/null || tools+=(make)
    install_missing "${tools[@]}" ocl-icd-opencl-dev libclblast-dev libarchive-dev zlib1g-dev \
        clinfo "$@"
    [[ $(clinfo --list 2>/dev/null) == *Device* ]] || install_missing pocl-opencl-icd
}

# Makes a virtual environment of that name in the build folder, with the named packages.
install_python_tools() {
    local folder=$build/$1
    shift
    [[ -f $folder/packages && $(<"$folder/packages") == "$*" ]] && return
    echo "Installing with pip into $folder: $*" >&2
    python3 -m venv "$folder"
    "$folder/bin/pip" install -q "$@" >&2
    echo "$*" >"$folder/packages"
}

configure() {
    cmake -S "$root" -B "$build" --log-level=WARNING "$@" >&2
}

# Builds the named targets, or all.
build_targets() {
    cmake --build "$build" --parallel "$cores" --target "${@:-all}" >&2
}
