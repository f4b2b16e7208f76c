#!/usr/bin/env bash
# Runs every check. Arguments go to pytest.
set -euo pipefail
source "$(dirname "${BASH_SOURCE[0]}")/_environment.sh"
set_up_environment dev
cd "$root"
"$bin/ruff" check .
"$bin/ruff" format --check .
"$bin/mypy"
"$bin/lint-imports" --no-logo
"$bin/pytest" --numprocesses=auto "$@"
