#!/usr/bin/env bash
# Usage: refusals.sh COMPILER
# Each natural mistake must give one error, a static_assert with its advice. They share one file,
# which includes every header of the module.
set -euo pipefail
cd "$(dirname "$0")/../../.."

mistakes=(
    'v += v * v|dot, cross or scaleByVector'
    'v /= v|dot, cross or scaleByVector'
    'v = 1.0F / v|scales by a number'
    'v = v + 1|do not add'
    'v -= 1.0|do not add'
    'n = 0.5 * n|A fraction would be cut off'
    'n /= 2.5F|A fraction would be cut off'
    'n += v|Adding fractions to integers'
    'atomicAdd(&n, v)|Adding fractions to integers'
    'f = v < v|has no order'
    'f = z > 0|has no order'
    'f = dot(v, positions)|differ in type'
    'v = cross(v, n)|differ in type'
    'f *= x|would round the DoubleWord'
    'n[0] += x|would round the DoubleWord'
    'x = sin(x)|DoubleWord has no sin'
    'x = pow(x, 2)|DoubleWord has no pow'
    'amplitude = exp(amplitude)|is an accumulator'
    'amplitude = pow(amplitude, 2)|is an accumulator'
)
errors=$({
    printf '#include "%s"\n' gromacs/math/*.h gromacs/math/detail/*.h
    echo 'using namespace gmx::prim;
          void misuse(float f, DoubleSingle x, Vec3<float> v, Vec3<int> n, Vec3<DoubleSingle> positions,
                      Complex<float> z, Complex<DoubleSingle> amplitude) {'
    printf '%s;\n' "${mistakes[@]%|*}"
    echo '}'
} | "$@" -std=c++17 -I. -fsyntax-only -xc++ - 2>&1 | grep 'error:' || true)

status=0
for mistake in "${mistakes[@]}"; do
    grep -q "static.assert.*${mistake#*|}" <<<"$errors" || { echo "No advice for ${mistake%|*}" && status=1; }
done
[[ $(wc -l <<<"$errors") == "${#mistakes[@]}" ]] || { echo "Not one error for each: $errors" && status=1; }
exit $status
