# From the repository's root: docker build -f deploy/Dockerfile -t footfall .

FROM rust:1.95-bookworm AS build
WORKDIR /src
COPY . .
RUN --mount=type=cache,target=/usr/local/cargo/registry \
    --mount=type=cache,target=/src/target \
    cargo build --locked --release && cp target/release/footfall /footfall

FROM debian:bookworm-slim
RUN install -d -o 65532 -g 65532 /var/lib/footfall
COPY --from=build /footfall /usr/local/bin/footfall
# A number, so that Kubernetes can tell that it is not root.
USER 65532:65532
# Captures are written under the working directory.
WORKDIR /var/lib/footfall
# A container's loopback is its own. Away from loopback footfall needs tokens; see docs/deploy.md.
ENV FOOTFALL_LISTEN=0.0.0.0:7420 FOOTFALL_HTTP=0.0.0.0:7421
EXPOSE 7420 7421
ENTRYPOINT ["footfall"]
CMD ["serve"]
