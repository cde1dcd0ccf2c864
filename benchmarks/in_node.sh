#!/usr/bin/env bash
# Times the npm package, as it is installed, beside Effect's codec. SCHEMA_LSP_PROFILE names another Cargo profile.
# shellcheck source=tests/node/install.sh
source "$(dirname "$0")/../tests/node/install.sh"

install_package "${SCHEMA_LSP_PROFILE:-release}"
cp "$root/benchmarks/in_node.ts" "$app"
cd "$app"
node --import tsx in_node.ts
