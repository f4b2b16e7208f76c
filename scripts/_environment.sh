# Sourced by the other scripts. Brings .venv up to date with pyproject.toml, and sets $root and
# $bin. The argument names the extras to install, if any.
root="$(cd "$(dirname "${BASH_SOURCE[0]}")/.." && pwd)"
bin="$root/.venv/bin"

set_up_environment() {
    local extras="${1:-}"
    local installed="$root/.venv/installed${extras:+-$extras}.toml"
    cmp -s "$root/pyproject.toml" "$installed" && return
    echo "Setting up $root/.venv. Later runs reuse it." >&2
    if [ ! -x "$bin/pip" ]; then
        local python="${PYTHON:-python3}"
        "$python" -c 'import sys; sys.exit(sys.version_info < (3, 11))' || {
            echo "error: Evoleven needs Python 3.11 or newer; set PYTHON to one." >&2
            exit 1
        }
        "$python" -m venv "$root/.venv"
    fi
    "$bin/python" -m pip install --quiet --editable "$root${extras:+[$extras]}" >&2
    cp "$root/pyproject.toml" "$installed"
}
