#!/usr/bin/env bash
# Usage: admin/bench.sh [--seed N] [--filter REGEX] [--out FILE] [FOLDER]
# Times every operation beside its peers, writes the results to FILE (build/benchmarks.json by
# default) and prints one table, worst ratio against its goal first. The seed draws the sizes and
# the data. With FOLDER it builds nothing and runs the mdprim-bench-* programs there.
# MDPRIM_PEER_CCCL_DIR may name the include/cccl folder of CCCL 3.1 or later, which adds CUB's
# reproducible sum to the peers.
set -euo pipefail
source "$(dirname "$0")/common.sh"

seed=0 filter=. out=$root/build/benchmarks.json folder=
while (($#)); do
    case $1 in
        --seed) seed=${2:?--seed needs a number} && shift ;;
        --filter) filter=${2:?--filter needs a regular expression} && shift ;;
        --out) out=${2:?--out needs a file} && shift ;;
        -*) fail "unknown option $1" ;;
        *) folder=$1 ;;
    esac
    shift
done
[[ $seed =~ ^[0-9]{1,18}$ ]] || fail "--seed needs a whole number, not '$seed'"

if [[ -z $folder ]]; then
    require_packages "${develop_packages[@]}"
    build develop
    folder=$root/build/develop/bin
fi
shopt -s nullglob
programs=("$folder"/mdprim-bench-*)
((${#programs[@]})) || fail "found no mdprim-bench-* in $folder"

parts=$(mktemp -d)
trap 'rm -r "$parts"' EXIT
status=0
for program in "${programs[@]}"; do
    echo "Running ${program##*/}" >&2
    launcher=()
    [[ $program != *-mpi ]] || launcher=(mpirun -np 2 --allow-run-as-root --oversubscribe)
    "${launcher[@]}" "$program" --seed="$seed" --benchmark_filter="$filter" \
        --benchmark_out="$parts/${program##*/}.json" >/dev/null ||
        { status=1 && echo "${program##*/} failed" >&2 && rm -f "$parts/${program##*/}.json"; }
done
python3 "$root/admin/bench_table.py" "$seed" "$out" "$parts"/*.json
exit $status
