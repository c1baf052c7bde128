# Sourced by the other scripts. Sets $root and $venv, and defines `install_extras`.

root=$(CDPATH='' cd -- "$(dirname -- "$(readlink -f -- "$0")")/.." && pwd)
venv=$root/.venv

find_python() {
  for candidate in ${PYTHON:+"$PYTHON"} python3 python3.14 python3.13 python3.12 python3.11; do
    if "$candidate" -c 'import sys; sys.exit(sys.version_info < (3, 11))' 2>/dev/null; then
      echo "$candidate"
      return
    fi
  done
  echo "Strata needs Python 3.11 or later. Install it, or name it in PYTHON." >&2
  return 2
}

# Installs once, and again when pyproject.toml changes or the checkout moves.
install_extras() {
  stamp=$venv/.installed-$1
  wanted="$root $(cksum <"$root/pyproject.toml")"
  [ "$(cat "$stamp" 2>/dev/null)" = "$wanted" ] && return
  echo "Installing Strata into $venv ..." >&2
  if [ ! -x "$venv/bin/pip" ]; then
    python=$(find_python) || exit 2
    "$python" -m venv "$venv" >&2 || exit 2
  fi
  # Nothing may reach stdout, which can be JSON or an MCP stream.
  "$venv/bin/python" -m pip install --quiet --disable-pip-version-check --editable "${root}[$1]" \
    >&2 </dev/null || exit 2
  # pip compiles what it installs, but not an editable checkout.
  "$venv/bin/python" -m compileall -q "$root/strata" >&2 || true
  echo "$wanted" >"$stamp"
}
