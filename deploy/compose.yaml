# The arcade as a cluster. See docs/hosts/cluster.md.
name: fliperama

x-image: &image
  image: fliperama
  pull_policy: never

x-service: &service
  <<: *image
  entrypoint: [sh, /join.sh]
  restart: unless-stopped
  stop_grace_period: 30s # A match node hands its matches over first.
  ulimits: { nofile: 65536 } # Each player takes two sockets.
  env_file:
    - { path: arcade.env, required: false }
  environment:
    FLIPERAMA_PUBLIC_URL: ${FLIPERAMA_PUBLIC_URL:-http://localhost}
    FLIPERAMA_PROXY_ADDRESS: caddy:80
    FORWARDED_ALLOW_IPS: "*" # Only Caddy leads in from outside, and it sets the header itself.
  volumes:
    - secrets:/secrets:ro
    - ./join.sh:/join.sh:ro
  depends_on:
    postgres: { condition: service_healthy }
    nats: { condition: service_started }

x-after-secrets: &after-secrets
  secrets: { condition: service_completed_successfully }

services:
  web: { <<: *service, command: serve --only web, deploy: { replicas: 2 } }
  matches: { <<: *service, command: serve --only matches, deploy: { replicas: 2 } }
  accounts:
    <<: *service
    command: serve --only accounts
    volumes:
      - secrets:/secrets:ro
      - ./join.sh:/join.sh:ro
      - backups:/data # This service makes the automatic backups.
  lobby: { <<: *service, command: serve --only lobby }
  tournaments: { <<: *service, command: serve --only tournaments }
  stats: { <<: *service, command: serve --only stats }
  chat: { <<: *service, command: serve --only chat }
  songs: { <<: *service, command: serve --only songs }

  secrets:
    <<: *image
    build: { context: .., dockerfile: deploy/Dockerfile }
    pull_policy: build
    entrypoint: [sh, /secrets.sh]
    healthcheck: { disable: true }
    volumes:
      - secrets:/secrets
      - ./secrets.sh:/secrets.sh:ro

  files:
    <<: *image
    command: static /files
    healthcheck: { disable: true }
    depends_on: *after-secrets
    volumes:
      - files:/files

  caddy:
    image: caddy:2
    restart: unless-stopped
    ports: ["80:80", "443:443"]
    environment:
      FLIPERAMA_SITE: ${FLIPERAMA_PUBLIC_URL:-http://localhost}
      FLIPERAMA_WEB: |
        dynamic a web 8000 {
          refresh 2s
        }
      FLIPERAMA_ACCOUNTS: |
        dynamic a accounts 8000 {
          refresh 2s
        }
    volumes:
      - ./Caddyfile:/etc/caddy/Caddyfile:ro
      - files:/srv:ro,nocopy
      - certificates:/data
    depends_on:
      files: { condition: service_completed_successfully }

  postgres:
    image: postgres:17
    restart: unless-stopped
    command: postgres -c max_connections=300
    environment:
      POSTGRES_USER: fliperama
      POSTGRES_PASSWORD_FILE: /secrets/postgres
    volumes:
      - secrets:/secrets:ro,nocopy
      - ./databases.sql:/docker-entrypoint-initdb.d/databases.sql:ro
      - postgres:/var/lib/postgresql/data
    depends_on: *after-secrets
    healthcheck:
      test: pg_isready --host 127.0.0.1 --username fliperama
      interval: 2s
      start_period: 60s

  nats:
    image: nats:2.10-alpine
    restart: unless-stopped
    entrypoint:
      - sh
      - -c
      - NATS_TOKEN=$$(cat /secrets/nats) exec nats-server --config /nats.conf --store_dir /data
    volumes:
      - secrets:/secrets:ro,nocopy
      - ./nats.conf:/nats.conf:ro
      - nats:/data
    depends_on: *after-secrets

# An empty volume takes its owner from the folder that it is mounted over. `secrets` and `files` must
# belong to the arcade's user, so every other image mounts them with `nocopy`.
volumes:
  secrets:
  files:
  backups:
  certificates:
  postgres:
  nats:
