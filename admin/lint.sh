#!/usr/bin/env bash
# Usage: admin/lint.sh [--format] [FILE|FOLDER...]
# Checks the files with clang-format and clang-tidy, which sees a header through the sources that
# include it. With none named it checks all code, and the manual with Doxygen.
# --format rewrites the files in the project's format and checks nothing.
set -euo pipefail
source "$(dirname "$0")/common.sh"

# Pinned, because each release formats a little differently and older ones cannot parse CUDA 13.
llvm_version=22.1.8
tools=${XDG_CACHE_HOME:-$HOME/.cache}/mdprim/lint-$llvm_version/bin
if [[ ! -x $tools/clang-tidy || ! -x $tools/clang-format ]]; then
    require_packages python3-venv
    python3 -m venv "${tools%/bin}"
    "$tools/pip" install --quiet "clang-tidy==$llvm_version" "clang-format==$llvm_version"
fi

only_format=false
if [[ ${1-} == --format ]]; then
    only_format=true
    shift
fi
paths=("$@")
(($#)) || paths=("$root/src" "$root/docs")
mapfile -t files < <(find "${paths[@]}" -type f -regex '.*\.\(h\|cpp\|cu\|cuh\)')
((${#files[@]})) || fail "found no C++ or CUDA file in $*"
if $only_format; then
    exec "$tools/clang-format" -i "${files[@]}"
fi

require_packages "${develop_packages[@]}" doxygen graphviz
[[ -f $root/build/develop/compile_commands.json ]] && (($#)) || configure develop

status=0
"$tools/clang-format" --dry-run --Werror "${files[@]}" || status=1
python3 "$root/admin/tidy.py" "$tools/clang-tidy" "$root/build/develop" "${files[@]}" || status=1
if (($# == 0)); then
    cmake --build "$root/build/develop" --target mdprim-docs || status=1
fi
exit $status
