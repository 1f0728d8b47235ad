# Any Debian or Ubuntu image will do as the base.
ARG BASE=debian:bookworm-slim

FROM ${BASE} AS build
WORKDIR /source
# First and alone, so that a change to the sources does not install the packages again.
COPY scripts/install scripts/
RUN scripts/install web
COPY . .
# Without its viewer, `make` would only warn.
RUN clients/web/install && make && strip build/kerf build/kerf_cut_example
# The libraries' packages have other names in each release, so ask which ones the program links to. Since
# libwebsockets 4.1, its tie to libuv is a plug-in.
RUN objdump -p build/kerf | awk '$1 == "NEEDED" { print "*/" $2 }' > libraries \
    && xargs dpkg-query --search < libraries > owners \
    && cut -d: -f1 owners | sort -u > packages \
    && { dpkg-query --search '*/libwebsockets-evlib_uv.so' || true; } | cut -d: -f1 >> packages

FROM ${BASE}
COPY --from=build /source/packages /tmp/packages
RUN apt-get update \
    && DEBIAN_FRONTEND=noninteractive xargs apt-get install -y --no-install-recommends < /tmp/packages \
    && apt-get clean && rm -rf /var/lib/apt/lists/* /tmp/packages \
    && groupadd --gid 10001 kerf \
    && useradd --uid 10001 --gid kerf --no-create-home --home-dir /data --shell /usr/sbin/nologin kerf \
    && install -d -o kerf -g kerf /data
COPY --from=build /source/build/kerf /source/build/kerf_cut_example /usr/local/bin/
COPY LICENSE /usr/local/share/doc/kerf/

USER 10001:10001
WORKDIR /data
ENV KERF_HOST=0.0.0.0
EXPOSE 7777
HEALTHCHECK --interval=10s --timeout=5s CMD ["bash", "-c", "exec 3<>/dev/tcp/127.0.0.1/${KERF_PORT:-7777} \
    && printf 'GET /healthz HTTP/1.0\\r\\n\\r\\n' >&3 && read -r _ status _ <&3 && [ $status = 200 ]"]
ENTRYPOINT ["kerf"]
CMD ["serve"]
