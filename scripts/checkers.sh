# Sourced after tools.sh. Fetches the pinned test runners and linters whose output Ganglion reads, for the tests in proof/verdicts.

golangci=2.12.2
GANGLION_GOLANGCI=$GANGLION_CACHE/golangci-lint-$golangci/bin
# Building it takes minutes, so conda-forge's build is taken where there is a way to it.
if [ ! -x "$GANGLION_GOLANGCI/golangci-lint" ] && command -v micromamba >/dev/null; then
  micromamba create --quiet --yes --prefix "${GANGLION_GOLANGCI%/bin}" --channel conda-forge "golangci-lint=$golangci" >&2 || true
fi
[ -x "$GANGLION_GOLANGCI/golangci-lint" ] || GOBIN=$GANGLION_GOLANGCI go install "github.com/golangci/golangci-lint/v2/cmd/golangci-lint@v$golangci"

GANGLION_CHECKERS=$GANGLION_CACHE/checkers-$(cat tools/checkers/* | cksum | cut -d' ' -f1)
export GANGLION_CHECKERS GANGLION_GOLANGCI

if [ ! -e "$GANGLION_CHECKERS/node-ready" ]; then
  echo "Fetching Jest, Vitest and ESLint into $GANGLION_CHECKERS" >&2
  mkdir -p "$GANGLION_CHECKERS"
  cp tools/checkers/package.json tools/checkers/package-lock.json "$GANGLION_CHECKERS/"
  (cd "$GANGLION_CHECKERS" && npm ci --no-audit --no-fund) >&2
  touch "$GANGLION_CHECKERS/node-ready"
fi
# Without Python's venv module, the tests that need these say that they skipped.
if [ ! -e "$GANGLION_CHECKERS/python-ready" ] && python3 -m venv "$GANGLION_CHECKERS/venv" >&2; then
  "$GANGLION_CHECKERS/venv/bin/pip" install --quiet --disable-pip-version-check -r tools/checkers/requirements.txt >&2
  # The tests install projects into new environments, with no network.
  "$GANGLION_CHECKERS/venv/bin/pip" download --quiet --disable-pip-version-check --dest "$GANGLION_CHECKERS/wheels" \
    -c tools/checkers/requirements.txt pytest setuptools >&2
  touch "$GANGLION_CHECKERS/python-ready"
fi
