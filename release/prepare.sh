#!/usr/bin/env bash
# Makes the files that a release holds beside the program: completions, and the licences of what it includes.
set -euo pipefail
cd "$(dirname "$0")/.."

out=.cache/release
rm -rf "$out"
mkdir -p "$out/completions" "$out/licenses"

go build -o "$out/whocan" ./cmd/whocan
for shell in bash zsh fish; do
  "$out/whocan" completion "$shell" >"$out/completions/whocan.$shell"
done

install -m 644 "$(go env GOROOT)/LICENSE" "$out/licenses/go.txt"
go list -deps -f '{{with .Module}}{{if not .Main}}{{.Path}} {{.Dir}}{{end}}{{end}}' ./cmd/whocan | sort -u | while read -r module dir; do
  licence=$out/licenses/${module//\//_}.txt
  find "$dir" -maxdepth 1 -type f \( -iname 'licen[sc]e*' -o -iname 'copying*' -o -iname 'notice*' \) -print0 | sort -z | xargs -0 -r cat >"$licence"
  [[ -s $licence ]] || { echo "$module has no licence file" >&2; exit 1; }
done
