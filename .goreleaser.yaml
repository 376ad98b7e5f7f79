version: 2
project_name: whocan

before:
  hooks:
    - release/prepare.sh

# The parsers are C, so a release is built on the platform that it is for.
builds:
  - main: ./cmd/whocan
    env: [CGO_ENABLED=1]
    targets: ["linux_amd64"]
    flags: [-trimpath]
    tags: [netgo, osusergo]
    ldflags:
      - -s -w -linkmode external -extldflags -static
      - -X github.com/whocan-dev/whocan/internal/cli.version={{ .Version }}
    mod_timestamp: "{{ .CommitTimestamp }}"

archives:
  - formats: [tar.gz]
    wrap_in_directory: true
    files:
      - LICENSE
      - NOTICE
      - README.md
      - docs/*
      - schemas/*.json
      - {src: .cache/release/completions/*, dst: completions}
      - {src: .cache/release/licenses/*, dst: licenses}

nfpms:
  - formats: [deb]
    description: Says who can call each endpoint of a web application
    maintainer: The whocan authors
    homepage: https://github.com/whocan-dev/whocan
    license: Apache-2.0
    section: devel
    suggests: [git]
    contents:
      - {src: LICENSE, dst: /usr/share/doc/whocan/copyright}
      - {src: NOTICE, dst: /usr/share/doc/whocan/NOTICE}
      - {src: README.md, dst: /usr/share/doc/whocan/README.md}
      - {src: docs, dst: /usr/share/doc/whocan/docs}
      - {src: .cache/release/licenses, dst: /usr/share/doc/whocan/licenses}
      - {src: .cache/release/completions/whocan.bash, dst: /usr/share/bash-completion/completions/whocan}
      - {src: .cache/release/completions/whocan.zsh, dst: /usr/share/zsh/vendor-completions/_whocan}
      - {src: .cache/release/completions/whocan.fish, dst: /usr/share/fish/vendor_completions.d/whocan.fish}

release:
  github: {owner: whocan-dev, name: whocan}

checksum:
  name_template: checksums.txt

snapshot:
  version_template: 0.0.0-{{ .ShortCommit }}
