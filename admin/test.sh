#!/usr/bin/env bash
# Usage: admin/test.sh [--preset NAME] [CTEST OPTIONS]
# Installs what is missing, builds a preset (develop, asan or tsan) and runs its tests.
set -euo pipefail
source "$(dirname "$0")/common.sh"

preset=develop
if [[ ${1-} == --preset ]]; then
    preset=${2:?--preset needs a name}
    shift 2
fi

require_packages "${develop_packages[@]}"
build "$preset"
# Tests run side by side, so an idle OpenMP thread must give up its core.
export OMP_WAIT_POLICY=passive
# Some tests ask for more memory than there is, and the OpenMP runtime is not instrumented.
export ASAN_OPTIONS=allocator_may_return_null=1:${ASAN_OPTIONS-}
export LSAN_OPTIONS=suppressions=$root/admin/leak_suppressions.txt:print_suppressions=0
export TSAN_OPTIONS=allocator_may_return_null=1:ignore_noninstrumented_modules=1:${TSAN_OPTIONS-}
exec ctest --test-dir "$root/build/$preset" --parallel "$(nproc)" \
    --output-on-failure --no-tests=error --timeout 900 "$@"
