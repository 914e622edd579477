#!/usr/bin/env bash
# Usage: embed.sh subdirectory|fetch|package cuda|cpu static|shared [CMAKE OPTIONS]
# Builds and runs docs/examples/engine outside the checkout, with mdprim taken in the given way.
set -euo pipefail
way=$1 backend=$2 linkage=$3
shift 3
checkout=$(cd "$(dirname "$0")/../.." && pwd)
work=$(mktemp -d)
trap 'rm -rf "$work"' EXIT

fail() {
    echo "FAILED: $*" >&2
    exit 1
}
on_if() {
    if [[ $1 == "$2" ]]; then echo ON; else echo OFF; fi
}
build() {
    cmake -G Ninja -DCMAKE_BUILD_TYPE=Release --no-warn-unused-cli -S "$1" -B "$2" "${@:3}"
    cmake --build "$2" --parallel "$(nproc)"
}

# The copy of mdprim is built two folders below its top, as the presets are, so that ccache reuses
# their objects.
engine=$work/engine
source=$engine/external/mdprim
export CCACHE_BASEDIR=$source
cp -r "$checkout/docs/examples/engine" "$engine"
mkdir -p "$source"
cp -r "$checkout"/{CMakeLists.txt,LICENSE,cmake,docs,src} "$source"
options=("$@" -DMDPRIM_CUDA="$(on_if "$backend" cuda)" -DBUILD_SHARED_LIBS="$(on_if "$linkage" shared)")
# Engines with and without kernels of their own must both work.
engine_options=(-DENGINE_WAY="$way" -DENGINE_KERNELS="$(on_if "$backend $linkage" "cuda shared")"
    -DCMAKE_EXPORT_COMPILE_COMMANDS=ON)
binary=$source/build/engine

case $way in
    fetch)
        git -C "$source" init --quiet --initial-branch main
        git -C "$source" add .
        git -C "$source" -c user.name=test -c user.email=test@localhost commit --quiet -m Snapshot
        git clone --quiet --bare "$source" "$work/mdprim.git"
        rm -rf "$source"
        engine_options+=(-DMDPRIM_URL="file://$work/mdprim.git" -DFETCHCONTENT_BASE_DIR="$work/deps")
        # The first configuration makes the clone, inside which the second one can then build.
        cmake -G Ninja -S "$engine" -B "$work/build" "${engine_options[@]}" -DENGINE_KERNELS=OFF -DMDPRIM_CUDA=OFF
        export CCACHE_BASEDIR=$work/deps/mdprim-src
        binary=$CCACHE_BASEDIR/build/engine
        ;;
    package)
        build "$source" "$source/build/release" "${options[@]}"
        if [[ $linkage == static ]]; then
            cmake --install "$source/build/release" --prefix "$work/installed/mdprim"
        else
            cpack --config "$source/build/release/CPackConfig.cmake" -B "$work/archive"
            mkdir "$work/installed"
            tar -xf "$work"/archive/mdprim-*.tar.gz -C "$work/installed"
        fi
        mv "$work"/installed/* "$work/moved"
        rm -rf "$source"
        [[ $(ls "$work/moved/include") == mdprim ]] || fail "headers lie outside include/mdprim"
        [[ $("$work/moved/bin/mdprim-ewald") == *Madelung*1.7475* ]] || fail "mdprim-ewald does not run"
        binary=$work/build
        engine_options+=(-DCMAKE_PREFIX_PATH="$work/moved")
        ;;
esac

build "$engine" "$binary" "${options[@]}" "${engine_options[@]}"
"$binary/engine"

if grep '"command".*engine.dir' "$binary/compile_commands.json" |
    grep -E -- ' -(W|D[^N]|m|f(no|fp|open)|X|-f|-prec)'; then
    fail "mdprim gave the engine a compiler flag"
fi
if (($(grep -o 'generate-code=[^ ]*' "$binary/compile_commands.json" | sort -u | wc -l) > 1)) &&
    [[ $* =~ ARCHITECTURES=[0-9]+( |$) ]]; then
    fail "mdprim built for other GPUs than the engine's one"
fi
[[ -z $(find "$work" -name CTestTestfile.cmake -o -name Doxyfile) ]] ||
    fail "mdprim added tests or docs"
if sed -n 's|.*/CMakeFiles/\(.*\)\.dir$|\1|p' "$binary/CMakeFiles/TargetDirectories.txt" |
    grep -vE '^(engine|mdprim.*|edit_cache|rebuild_cache)$'; then
    fail "mdprim added a target without its prefix"
fi
