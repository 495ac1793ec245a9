# Two nodes behind Kamailio. Put your addresses in site.cfg, then:
#   PUBLIC_ADDRESS=203.0.113.10 DATABASE_PASSWORD=... docker compose up
name: dragoman

x-node: &node
  build: ..
  restart: unless-stopped
  depends_on: [database]
  # SIGTERM lets calls finish.
  stop_grace_period: 10m
  environment:
    DRAGOMAN_STORE__URL: postgresql://dragoman:${DATABASE_PASSWORD:?}@database/dragoman
    DRAGOMAN_WEB__URL: ${CONSOLE_URL:-http://127.0.0.1:8080}
    DRAGOMAN_STORE__FOLDER: /shared
    DRAGOMAN_SIP__ALLOWED: 172.30.0.10
    DRAGOMAN_MONITORING__METRICS: 0.0.0.0:9464
    DRAGOMAN_MONITORING__LOG_FORMAT: json

x-front: &front
  build: {context: ., dockerfile: front.Dockerfile}
  restart: unless-stopped

services:
  first:
    <<: *node
    volumes: [first:/data, models:/models, shared:/shared]
    networks: {inside: {ipv4_address: 172.30.0.21}}
    # Any node's console shows them all. Put HTTPS in front of it.
    ports: ["127.0.0.1:8080:8080"]

  second:
    <<: *node
    volumes: [second:/data, models:/models, shared:/shared]
    networks: {inside: {ipv4_address: 172.30.0.22}}

  database:
    image: postgres:15
    restart: unless-stopped
    environment:
      POSTGRES_USER: dragoman
      POSTGRES_PASSWORD: ${DATABASE_PASSWORD:?}
    volumes: [database:/var/lib/postgresql/data]
    networks: {inside: {ipv4_address: 172.30.0.12}}

  kamailio:
    <<: *front
    command: [kamailio, -DD, -E, -Y, /tmp, -f, /etc/kamailio/kamailio.cfg]
    depends_on: [rtpengine]
    volumes: [".:/etc/kamailio:ro"]
    networks: {inside: {ipv4_address: 172.30.0.10}}
    ports: ["5060:5060/udp", "5060:5060/tcp"]

  rtpengine:
    <<: *front
    command:
      - rtpengine
      - --config-file=none
      - --foreground
      - --log-stderr
      - --table=-1
      - --interface=outside/172.30.0.11!${PUBLIC_ADDRESS:?}
      - --interface=inside/172.30.0.11
      - --listen-ng=172.30.0.11:2223
      - --port-min=30000
      - --port-max=30299
    networks: {inside: {ipv4_address: 172.30.0.11}}
    ports: ["30000-30299:30000-30299/udp"]

networks:
  inside:
    ipam: {config: [subnet: 172.30.0.0/24]}

volumes: {first: {}, second: {}, models: {}, shared: {}, database: {}}
