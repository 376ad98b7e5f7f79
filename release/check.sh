#!/usr/bin/env bash
# Installs the last commit in each of the four ways, and has each program scan an example outside the checkout.
# It needs goreleaser and dpkg-deb, and changes nothing outside dist and .cache.
set -euo pipefail
cd "$(dirname "$0")/.."

work=$(mktemp -d)
trap 'chmod -R u+w "$work"; rm -rf "$work"' EXIT
cp -R examples/clinic "$work/app"

try() (
  cd "$work"
  "$2" scan app | grep -F '4 of 6 endpoints protected' >/dev/null
  echo "$1: $("$2" --version)"
)

GOBIN=$work/checkout go install ./cmd/whocan
try "go install" "$work/checkout/whocan"

# Git takes the module's address for this checkout, and the module cache serves its dependencies.
module=$(go list -m)
GOBIN=$work/url GOPRIVATE=$module GOPROXY=file://$(go env GOMODCACHE)/cache/download GONOSUMDB='*' GOMODCACHE=$work/modules \
  GIT_ALLOW_PROTOCOL=file GIT_CONFIG_COUNT=1 GIT_CONFIG_KEY_0="url.file://$PWD.insteadOf" GIT_CONFIG_VALUE_0="https://$module" \
  go install -C "$work" -trimpath "$module/cmd/whocan@$(git rev-parse HEAD)"
try "git URL" "$work/url/whocan"

goreleaser release --snapshot --clean
tar -xzf dist/*.tar.gz -C "$work"
try archive "$work"/whocan_*/whocan
dpkg-deb --extract dist/*.deb "$work/deb"
try .deb "$work/deb/usr/bin/whocan"
