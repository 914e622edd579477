#!/usr/bin/env bash
# Usage: admin/run.sh [ARGS]
# Installs what is missing, builds mdprim-ewald and runs it with ARGS.
set -euo pipefail
source "$(dirname "$0")/common.sh"

require_packages "${program_packages[@]}"
build release mdprim-ewald
exec "$root/build/release/bin/mdprim-ewald" "$@"
