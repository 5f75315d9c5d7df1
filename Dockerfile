# Untested: no Docker engine has built this file.
FROM rust:1-bookworm AS build
WORKDIR /source
COPY . .
RUN cargo build --release --locked -p beiwang-cli

FROM debian:bookworm-slim
RUN apt-get update \
    && apt-get install -y --no-install-recommends ca-certificates \
    && rm -rf /var/lib/apt/lists/* \
    && useradd --uid 10001 beiwang \
    && install -d -o beiwang /data
COPY --from=build /source/target/release/beiwang /usr/local/bin/
USER 10001
ENV XDG_DATA_HOME=/data
VOLUME /data
EXPOSE 8420
# On this address it starts only with BEIWANG_TOKEN set.
ENTRYPOINT ["beiwang", "serve", "--listen", "0.0.0.0:8420"]
