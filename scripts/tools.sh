# Sourced from the repository's root. Fetches the pinned Node, OpenClaw, clawhub and JS linters
# into a cache, once for each set of pins, and puts them first on the PATH.

need() {
  command -v "$1" >/dev/null || { echo "$1 is missing. Install $2, then run this again." >&2; exit 1; }
}
need go "Go 1.26 or later"
need git git
need npm "any Node.js with npm"

# The linters, the tests and a release then all compile alike, and so each package is compiled once.
export CGO_ENABLED=0 GOFLAGS="${GOFLAGS:-} -trimpath"

pins=$(cat tools/node/package.json tools/package.json tools/package-lock.json | cksum | cut -d' ' -f1)
GANGLION_CACHE=${GANGLION_CACHE:-${XDG_CACHE_HOME:-$HOME/.cache}/ganglion}
GANGLION_TOOLS=$GANGLION_CACHE/tools-$pins
export GANGLION_TOOLS
tools_path=$GANGLION_TOOLS/node/node_modules/.bin:$GANGLION_TOOLS/node_modules/.bin:$PATH

if [ ! -e "$GANGLION_TOOLS/ready" ]; then
  echo "Fetching Node, OpenClaw and clawhub into $GANGLION_TOOLS" >&2
  mkdir -p "$GANGLION_TOOLS/node"
  cp tools/node/package.json "$GANGLION_TOOLS/node/"
  cp tools/package.json tools/package-lock.json "$GANGLION_TOOLS/"
  # The node package fetches its binary in an install script.
  (cd "$GANGLION_TOOLS/node" && npm install --ignore-scripts=false --no-audit --no-fund) >&2
  (cd "$GANGLION_TOOLS" && PATH=$tools_path npm ci --no-audit --no-fund) >&2
  touch "$GANGLION_TOOLS/ready"
fi
PATH=$tools_path

# OpenClaw takes its Feishu plugin only from npm, and the tests run offline, so it waits in a cache.
GANGLION_FEISHU=@openclaw/feishu@2026.9.5
export GANGLION_FEISHU
if [ ! -e "$GANGLION_TOOLS/npm/feishu-${GANGLION_FEISHU##*@}" ]; then
  npm cache add "$GANGLION_FEISHU" --cache "$GANGLION_TOOLS/npm" >&2
  npm view "$GANGLION_FEISHU" version --cache "$GANGLION_TOOLS/npm" >/dev/null
  touch "$GANGLION_TOOLS/npm/feishu-${GANGLION_FEISHU##*@}"
fi
GANGLION_CHANNELS=$GANGLION_CACHE/channels-$(cat tools/channels/* | cksum | cut -d' ' -f1)
export GANGLION_CHANNELS
if [ ! -e "$GANGLION_CHANNELS/ready" ]; then
  mkdir -p "$GANGLION_CHANNELS"
  cp tools/channels/* "$GANGLION_CHANNELS/"
  # Their peer is OpenClaw, which loads them.
  (cd "$GANGLION_CHANNELS" && npm ci --legacy-peer-deps --no-audit --no-fund) >&2
  touch "$GANGLION_CHANNELS/ready"
fi
go mod download

# Runs a command with no network but loopback, where the system can do that. OpenClaw calls out by default.
on_loopback() {
  for flags in -n -rn; do
    if unshare "$flags" ip link set lo up 2>/dev/null; then
      unshare "$flags" sh -c 'ip link set lo up && exec "$@"' sh "$@"
      return
    fi
  done
  "$@"
}
