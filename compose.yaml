# Two nodes that share their rooms, with Valkey as their directory, and Prometheus. See docs/docker.md.
#   export KERF_SECRET=$(openssl rand -hex 32)
#   docker compose up --build --detach
# Only this machine can reach them, unless KERF_BIND=0.0.0.0 and KERF_PUBLIC_HOST is the name that clients know it by.
name: kerf

x-confined: &confined
  read_only: true
  cap_drop: [ALL]
  security_opt: ["no-new-privileges:true"]
  restart: unless-stopped

x-settings: &settings
  KERF_SECRET: ${KERF_SECRET:?set it to a secret of your own, such as the output of openssl rand -hex 32}
  KERF_DIRECTORY: redis://valkey:6379

x-node: &node
  <<: *confined
  image: kerf
  pull_policy: never
  depends_on: [valkey]
  volumes: ["recordings:/data"]
  stop_grace_period: 40s # time to hand the rooms over, and to finish the recordings

services:
  node-1:
    <<: *node
    build: .
    environment:
      <<: *settings
      KERF_ADVERTISE: ${KERF_PUBLIC_HOST:-localhost}:7777
    ports: ["${KERF_BIND:-127.0.0.1}:7777:7777"]

  node-2:
    <<: *node
    environment:
      <<: *settings
      KERF_ADVERTISE: ${KERF_PUBLIC_HOST:-localhost}:7778
    ports: ["${KERF_BIND:-127.0.0.1}:7778:7777"]

  # It has no password, so never publish its port. It needs no disk, since the nodes write it all back.
  valkey:
    <<: *confined
    image: valkey/valkey:9
    user: valkey
    command: [valkey-server, --save, "", --protected-mode, "no"]

  prometheus:
    <<: *confined
    image: prom/prometheus:v3.5.0
    ports: ["127.0.0.1:9090:9090"]
    volumes: ["./deploy/prometheus:/etc/prometheus:ro,z", "metrics:/prometheus"]

volumes:
  recordings:
  metrics:
