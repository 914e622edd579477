# What the scripts in this folder share. They source it; it is not run.
# Everything here writes to standard error, which leaves standard output to the caller.

root=$(cd "$(dirname "${BASH_SOURCE[0]}")/.." && pwd)

# Lets ccache share objects with the copies that the packaging tests build.
export CCACHE_BASEDIR=$root

# Debian's names for what the program needs, and for what the develop preset adds.
program_packages=(g++ cmake ninja-build libhwy-dev libcli11-dev nlohmann-json3-dev zlib1g-dev)
develop_packages=(
    "${program_packages[@]}" ccache clang libomp-dev libclang-rt-dev git python3
    libgtest-dev libgmock-dev librapidcheck-dev libmpfr-dev libmpc-dev libblas-test
    libeigen3-dev libtrilinos-kokkos-dev
    libbenchmark-dev libopenblas-dev libqd-dev libfftw3-dev libopenmpi-dev openmpi-bin
    lammps lammps-examples liblammps-dev libgromacs-dev gromacs gromacs-data
)

fail() {
    echo "${0##*/}: $*" >&2
    exit 1
}

# Installs those of the packages that are missing. Without apt it can only name them.
require_packages() {
    if ! command -v apt-get >/dev/null; then
        echo "This needs your system's equivalents of these Debian packages: $*" >&2
        return
    fi
    local package missing=() apt=(env DEBIAN_FRONTEND=noninteractive apt-get -qq)
    for package; do
        [[ $(dpkg-query -Wf '${db:Status-Status}' "$package" 2>/dev/null) == installed* ]] ||
            missing+=("$package")
    done
    ((${#missing[@]})) || return 0
    echo "Installing ${missing[*]}" >&2
    ((EUID == 0)) || apt=(sudo "${apt[@]}")
    { "${apt[@]}" update && "${apt[@]}" install --no-install-recommends "${missing[@]}"; } >&2 </dev/null ||
        fail "could not install ${missing[*]}"
}

have_gpu() {
    [[ $(nvidia-smi -L 2>/dev/null) == GPU* ]]
}

# Configures build/PRESET, for this machine's GPU if it has one.
configure() {
    local options=()
    if have_gpu; then
        options=(-DCMAKE_CUDA_ARCHITECTURES=native)
    fi
    if [[ -v MDPRIM_PEER_CCCL_DIR ]]; then
        options+=(-DMDPRIM_PEER_CCCL_DIR="$MDPRIM_PEER_CCCL_DIR")
    fi
    cmake -S "$root" --preset "$1" --log-level=WARNING "${options[@]}" >&2
}

# Builds a preset's default targets, or those that follow its name.
build() {
    local preset=$1
    shift
    configure "$preset"
    cmake --build "$root/build/$preset" --parallel "$(nproc)" --target "${@:-all}" >&2
}
