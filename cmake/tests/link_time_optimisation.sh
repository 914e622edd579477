#!/usr/bin/env bash
# Usage: link_time_optimisation.sh [CMAKE OPTIONS]
# Builds the library with -flto and links all of it, which warns of any type with two definitions.
set -euo pipefail
checkout=$(cd "$(dirname "$0")/../.." && pwd)
work=$(mktemp -d)
trap 'rm -rf "$work"' EXIT

# Two folders below a copy's top, as the presets are, so that ccache reuses their CUDA objects.
cp -r "$checkout"/{CMakeLists.txt,LICENSE,cmake,docs,src} "$work"
export CCACHE_BASEDIR=$work
binary=$work/build/lto
cmake -G Ninja -S "$work" -B "$binary" --no-warn-unused-cli "$@" -DMDPRIM_PROGRAM=OFF -DCMAKE_CXX_FLAGS=-flto
cmake --build "$binary" --parallel "$(nproc)"
mapfile -t libraries < <(find "$binary" -name 'libmdprim_*.a')
"$(sed -n 's/^CMAKE_CXX_COMPILER:.*=//p' "$binary/CMakeCache.txt")" -shared -flto=auto -Wall -Werror \
    -Wl,--whole-archive "${libraries[@]}" -Wl,--no-whole-archive -o "$work/all.so"
