#!/usr/bin/env bash
# Usage: admin/test.sh [--preset NAME] [CTEST OPTIONS]
# Installs what is missing, builds a preset (develop by default) and runs its tests.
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
OMP_WAIT_POLICY=passive exec ctest --test-dir "$root/build/$preset" --parallel "$(nproc)" \
    --output-on-failure --no-tests=error --timeout 900 "$@"
