# The build stage is the same in the Dockerfiles of all our programs, so that they share its layers.
# Edit it in the one at the top of the repository: `make dockerfiles` copies it to the others.
# make passes the release of Go in go.mod. The default is the newest, which builds any go.mod.
ARG GO_VERSION=1
# Docker without buildx sets no BUILDPLATFORM, and takes "linux" for its own architecture. Older buildah and Podman set
# none either. They would refuse a literal "linux", but they ignore an ARG here and use their default.
ARG NATIVE=linux
FROM --platform=${BUILDPLATFORM:-$NATIVE} docker.io/library/golang:${GO_VERSION} AS build
WORKDIR /src
COPY go.mod go.sum ./
RUN go mod download
COPY api api
COPY cmd cmd
COPY internal internal
ARG TARGETOS
ARG TARGETARCH
ARG VERSION=dev
ARG SOURCE=https://example.com/memcached-operator
ENV CGO_ENABLED=0 GOOS=${TARGETOS} GOARCH=${TARGETARCH}
RUN go build -ldflags "-s -w -X example.com/memcached-operator/internal/version.Version=${VERSION} \
    -X example.com/memcached-operator/internal/version.Source=${SOURCE}" -o /out/ \
    ./cmd ./cmd/relay ./cmd/scorecard ./cmd/workload-operator

# Both programs are static and take their certificates from Kubernetes, so they need no base image.
FROM scratch
ARG VERSION=dev
LABEL org.opencontainers.image.title=memcached-operator \
      org.opencontainers.image.version=${VERSION} \
      org.opencontainers.image.licenses=Apache-2.0
COPY LICENSE /licenses/LICENSE
COPY --from=build /out/cmd /manager
COPY --from=build /out/relay /relay
USER 65532:65532
ENTRYPOINT ["/manager"]
