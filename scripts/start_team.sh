#!/usr/bin/env bash
# Connects a team to a running server. Arguments go to `evoleven team`.
set -euo pipefail
source "$(dirname "${BASH_SOURCE[0]}")/_environment.sh"
set_up_environment
exec "$bin/evoleven" team "$@"
