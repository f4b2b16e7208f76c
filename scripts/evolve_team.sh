#!/usr/bin/env bash
# Evolves a team. Arguments go to `evoleven evolve`.
set -euo pipefail
source "$(dirname "${BASH_SOURCE[0]}")/_environment.sh"
set_up_environment
exec "$bin/evoleven" evolve "$@"
