#!/usr/bin/env bash
# Usage: admin/gpu-check.sh [FOLDER]
# Runs the test programs on a GPU, plain and then under compute-sanitizer. With FOLDER it builds
# nothing and runs the mdprim-test-* programs there.
# SANITIZER_TOOLS narrows the tools, and SANITIZER_FILTER the tests that run under them.
set -euo pipefail
source "$(dirname "$0")/common.sh"

have_gpu || fail "found no GPU"
command -v compute-sanitizer >/dev/null || fail "found no compute-sanitizer; it comes with nvcc"
if (($# == 0)); then
    require_packages "${develop_packages[@]}"
    build develop
fi
shopt -s nullglob
programs=("${1:-$root/build/develop/bin}"/mdprim-test-*)
((${#programs[@]})) || fail "found no mdprim-test-* in ${1:-build/develop/bin}"

# A GPU that the build cannot use would only make the tests skip.
export MDPRIM_REQUIRE_GPU=1
failures=()
log=$(mktemp)
trap 'rm "$log"' EXIT
# compute-sanitizer reports success for a program that could not start, so look for its verdict too.
check() {
    echo "== $*"
    "$@" --gtest_brief=1 | tee "$log" && grep -qF '[  PASSED  ]' "$log" || failures+=("$*")
}

for program in "${programs[@]}"; do
    check "$program"
done
for tool in ${SANITIZER_TOOLS-memcheck racecheck initcheck synccheck}; do
    for program in "${programs[@]}"; do
        # Some tests provoke CUDA errors, and some programs never call CUDA.
        check compute-sanitizer --tool "$tool" --error-exitcode 1 --report-api-errors no \
            --require-cuda-init no "$program" --gtest_filter="${SANITIZER_FILTER:-*Gpu*:*GPU*-*Large*}"
    done
done

((${#failures[@]} == 0)) || fail "these failed:$(printf '\n  %s' "${failures[@]}")"
echo "All ${#programs[@]} test programs passed on the GPU."
