#!/usr/bin/env bash
# Usage: headers_together.sh NVCC [OPTIONS]
# Compiles every header of the library in one file, which shows any name that is defined twice.
set -euo pipefail
cd "$(dirname "$0")/../../src"
work=$(mktemp -d)
trap 'rm -r "$work"' EXIT

# update_formulas-inl.h has no namespace of its own; scalar_formulas.h brings it in.
find gromacs -regex '.*\.\(h\|cuh\)' -not -regex '.*/\(tests\|benchmarks\)/.*' \
    -not -name update_formulas-inl.h -printf '#include "%p"\n' | sort >"$work/all.cu"
"$@" -std=c++17 -I. -DHWY_COMPILE_ONLY_SCALAR -c "$work/all.cu" -o "$work/all.o"
