# shellcheck shell=bash
# Sourced by tests/node/run and benchmarks/in_node.sh.
# shellcheck source=tests/prepare.sh
source "$(dirname "${BASH_SOURCE[0]}")/../prepare.sh"

binding=$root/server/bindings/node
suite=$root/tests/node

# install_package PROFILE: packs the package with this Cargo profile, and installs it in $app, outside the checkout.
install_package() {
  npm ci --prefix "$binding" --silent --ignore-scripts --no-audit --no-fund
  npm ci --prefix "$suite" --silent --ignore-scripts --no-audit --no-fund
  scratch=$(mktemp -d)
  trap 'rm -rf "$scratch"' EXIT
  [[ -z ${SCHEMA_LSP_BINARY:-} ]] || need_binary
  (cd "$binding" && SCHEMA_LSP_PROFILE=$1 npm pack --silent --pack-destination "$scratch")

  # The other packages are one folder up, where Node looks next.
  ln -s "$suite/node_modules" "$scratch/node_modules"
  app=$scratch/app
  mkdir "$app"
  echo '{ "private": true, "type": "module" }' >"$app/package.json"
  npm install --prefix "$app" --offline --silent --ignore-scripts --no-audit --no-fund "$scratch"/schema-lsp-*.tgz
}
