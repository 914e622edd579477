#!/usr/bin/env bash
# Usage: headers_alone.sh COMPILER [OPTIONS]
# Compiles each public header alone, without a warning and without Highway, CUB or CUDA.
set -euo pipefail
cd "$(dirname "$0")/../../src"

# Macros that GROMACS and LAMMPS define before they include anything of ours.
engine_macros=(-DXX=0 -DYY=1 -DZZ=2 -DDIM=3 -DTRUE=1 -DFALSE=0 '-DMIN(a,b)=' '-DMAX(a,b)=' -DatomicFetchAdd=)
included=$(mktemp)
trap 'rm "$included"' EXIT

status=0
headers=$(grep -l '\\inlibraryapi' gromacs/*/*.h)
for header in $headers; do
    macros=("${engine_macros[@]}")
    [[ $header != gromacs/math/rvec.h ]] || macros=() # It is for trees that lack those names.
    echo "#include \"$header\"" |
        "$@" -I. "${macros[@]}" -Wall -Wextra -Wpedantic -Werror -fsyntax-only -MD -MF "$included" -xc++ - &&
        ! grep -E '/(hwy|cub)/|cuda_runtime' "$included" || { echo "FAILED: $header" && status=1; }
done
exit $status
