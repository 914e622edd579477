#!/usr/bin/env bash
# Usage: admin/gpu-check.sh [CTEST OPTIONS]
#        admin/gpu-check.sh --pack ARCHIVE.tar.xz
# Runs every test that uses a GPU: as it is, from the PTX of an older architecture, and under each of
# compute-sanitizer's tools. Options such as `-R memcheck` or `-V` go to CTest.
# --pack runs nothing. It writes an archive for a machine that has a GPU, CMake, compute-sanitizer and
# mpiexec, with MDPRIM_DATA_DIR's files if that is set. Unpack it there, and run gpu-check/gpu-check.sh.
set -euo pipefail
folder=$(cd "$(dirname "$0")" && pwd)
source "$folder/common.sh"

[[ ${1-} == --pack ]] || have_gpu || fail "found no GPU"
if [[ ! -f $folder/CTestTestfile.cmake ]]; then
    require_packages "${develop_packages[@]}"
    build develop
    # Not by `build`, which would choose this machine's architecture.
    cmake -S "$root" --preset ptx --log-level=WARNING >&2
    cmake --build "$root/build/ptx" --parallel "$(nproc)" --target mdprim-test-library >&2
    folder=$root/build/gpu-check
    parts=("$folder" "$root/build/develop" "$root/build/ptx/bin/mdprim-test-library")
    if [[ ${1-} == --pack ]]; then
        python3 "$root/admin/gpu_check_folder.py" --carry "${parts[@]}"
        cp "$root"/admin/{gpu-check,common}.sh "$folder"
        [[ ! -v MDPRIM_DATA_DIR ]] || cp -rL "$MDPRIM_DATA_DIR" "$folder/data"
        # The programs repeat the library, which a long dictionary finds.
        tar -C "$root/build" -c gpu-check | xz --lzma2=preset=1,dict=64MiB >"${2:?needs an archive}"
        exec du -h "$2"
    fi
    python3 "$root/admin/gpu_check_folder.py" "${parts[@]}"
fi

command -v compute-sanitizer >/dev/null || fail "found no compute-sanitizer; it comes with nvcc"
cd "$folder"
[[ ! -d data ]] || export MDPRIM_DATA_DIR=$PWD/data

# Of the libraries that were carried, only those that this machine lacks are used.
mkdir -p missing
installed=$(PATH=$PATH:/sbin ldconfig -p)
for library in libraries/*; do
    [[ ! -f $library || $installed == *$'\t'"${library#*/} "* ]] || ln -sf "../$library" missing/
done
export LD_LIBRARY_PATH=$PWD/missing${LD_LIBRARY_PATH:+:$LD_LIBRARY_PATH}

# A GPU that the build cannot use would only make the tests skip.
export MDPRIM_REQUIRE_GPU=1
# Idle threads that spin would starve the other processes.
export OMP_NUM_THREADS=4 OMP_WAIT_POLICY=passive

# Processes take turns on a GPU for milliseconds each, so the slow ones run apart from the rest.
status=0
for stage in plain:8 large:1 sanitizer:8 racecheck:12; do
    ctest --label-regex "${stage%:*}" --parallel "${stage#*:}" --no-tests=ignore --no-label-summary \
        --output-on-failure --timeout 300 "$@" || status=1
done
((status == 0)) || fail "some tests failed"
echo "All tests passed on the GPU."
