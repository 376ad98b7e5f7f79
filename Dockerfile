# Untested: no container engine was at hand where this was written.
#   docker build -t whocan .
#   docker run --rm --user "$(id -u)" -v "$PWD:/src:ro" whocan scan
FROM golang:1.26-bookworm AS build
WORKDIR /whocan
COPY go.mod go.sum ./
RUN go mod download
COPY . .
ARG VERSION=
RUN release/prepare.sh \
 && go build -trimpath -ldflags "-s -w -X github.com/whocan-dev/whocan/internal/cli.version=$VERSION" -o /usr/local/bin/whocan ./cmd/whocan

FROM debian:bookworm-slim
# diff reads revisions through git, and verify and enforce need the usual certificates.
RUN apt-get update \
 && apt-get install -y --no-install-recommends ca-certificates git \
 && rm -rf /var/lib/apt/lists/*
COPY --from=build /usr/local/bin/whocan /usr/local/bin/
COPY --from=build /whocan/LICENSE /whocan/NOTICE /usr/share/doc/whocan/
COPY --from=build /whocan/.cache/release/licenses /usr/share/doc/whocan/licenses
USER nobody
WORKDIR /src
ENTRYPOINT ["whocan"]
