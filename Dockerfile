# Any Debian or Ubuntu image will do as the base.
ARG BASE=debian:bookworm-slim

FROM ${BASE} AS build
WORKDIR /source
# First and alone, so that a change to the sources does not install the packages again.
COPY scripts/install scripts/
RUN scripts/install build
COPY . .
RUN make && strip build/kerf build/kerf_cut_example
# The libraries' packages have other names in each release, so ask which ones the program links to.
RUN objdump -p build/kerf | awk '$1 == "NEEDED" { print "*/" $2 }' > libraries \
    && xargs dpkg-query --search < libraries > owners \
    && cut -d: -f1 owners | sort -u > packages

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
ENTRYPOINT ["kerf"]
CMD ["serve"]
