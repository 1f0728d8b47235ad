# BASE builds Kerf and gives its libraries: any Debian or Ubuntu image will do. RUNTIME lies under the result; make it
# the same as BASE for an image with a shell.
ARG BASE=debian:bookworm-slim
ARG RUNTIME=scratch

FROM ${BASE} AS build
WORKDIR /source
# Packages first, so that a change to the sources does not install them again.
COPY scripts/install scripts/
RUN scripts/install web
COPY clients/web/install clients/web/.npmrc clients/web/package*.json clients/web/
COPY clients/web/viewer/package.json clients/web/viewer/
RUN clients/web/install
COPY . .
RUN make && scripts/gather-image build /image

FROM ${RUNTIME}
COPY --from=build /image /

ARG VERSION=0.1.0
ARG REVISION=unknown
LABEL org.opencontainers.image.title="Kerf" \
      org.opencontainers.image.description="A deterministic physics server for games" \
      org.opencontainers.image.version="${VERSION}" \
      org.opencontainers.image.revision="${REVISION}" \
      org.opencontainers.image.licenses="MIT"

ENV PATH=/usr/local/bin:/usr/bin:/usr/sbin KERF_HOST=0.0.0.0 KERF_RECORD=/data KERF_RESUME=1
USER 10001:10001
WORKDIR /data
VOLUME /data
EXPOSE 7777
HEALTHCHECK --interval=10s --timeout=5s --start-period=60s CMD ["kerf", "health"]
ENTRYPOINT ["kerf"]
CMD ["serve"]
