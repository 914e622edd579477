#!/usr/bin/env bash
# Usage: vectorised.sh COMPILER
# Fails unless each loop of vectorised_loops.cpp vectorises for the x86 levels in its comment.
set -euo pipefail
cd "$(dirname "$0")"

report=-fopt-info-vec-optimized
[[ $("$1" --version) != *clang* ]] || report=-Rpass=loop-vectorize
status=0
for level in sse2 avx2; do
    flags=(-march=x86-64)
    [[ $level == sse2 ]] || flags=(-march=x86-64-v3)
    remarks=$("$1" -std=c++17 -O3 -fno-math-errno "${flags[@]}" $report -I../../.. -c vectorised_loops.cpp -o /dev/null 2>&1)
    for line in $(grep -n "for (.*//.*$level" vectorised_loops.cpp | cut -d: -f1); do
        grep -qE "vectorised_loops.cpp:$line:.*(loop vectorized|vectorized loop)" <<<"$remarks" ||
            { echo "Line $line does not vectorise for $level" && status=1; }
    done
done
exit $status
