# shellcheck shell=bash
# Sourced by the run scripts. Whatever they install goes under the ignored target/ folder.
set -euo pipefail

root=$(cd "$(dirname "${BASH_SOURCE[0]}")/.." && pwd)
passed=0
failed=0

# Exports SCHEMA_LSP_BINARY as an absolute path, building a release binary unless one is given.
need_binary() {
  if [[ -z ${SCHEMA_LSP_BINARY:-} ]]; then
    cargo build --release --locked --manifest-path "$root/server/Cargo.toml"
    SCHEMA_LSP_BINARY=${CARGO_TARGET_DIR:-$root/target}/release/schema-lsp
  fi
  SCHEMA_LSP_BINARY=$(realpath "$SCHEMA_LSP_BINARY")
  export SCHEMA_LSP_BINARY
}

# need_python NAME PACKAGE...: puts a virtual environment with these packages first on PATH.
need_python() {
  local venv=$root/target/venvs/$1
  [[ -x $venv/bin/pip ]] || python3 -m venv "$venv"
  "$venv/bin/pip" install --quiet --disable-pip-version-check "${@:2}"
  PATH=$venv/bin:$PATH
}

# step TITLE COMMAND...: counts the command as one test. It stops at its own first failure, which
# a function called from `if` would not.
step() {
  set +e
  (
    set -e
    "${@:2}"
  )
  local status=$?
  set -e
  if ((status == 0)); then
    echo "ok: $1"
    passed=$((passed + 1))
  else
    echo "FAILED: $1"
    failed=$((failed + 1))
  fi
}

finish() {
  echo "$passed passed, $failed failed"
  ((failed == 0))
}
