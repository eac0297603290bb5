# The whole arcade in one container, with HTTPS. See docs/hosts/hosting.md.
services:
  fliperama:
    build: { context: ., dockerfile: deploy/Dockerfile }
    restart: unless-stopped
    stop_grace_period: 30s
    environment:
      FLIPERAMA_DOMAIN: ${FLIPERAMA_DOMAIN:?Put FLIPERAMA_DOMAIN=arcade.example.org in .env}
    env_file:
      - { path: .env, required: false }
    ports: ["80:80", "443:443"]
    sysctls:
      net.ipv4.ip_unprivileged_port_start: 80 # The arcade is not root.
    ulimits: { nofile: 65536 }
    volumes:
      - data:/data

volumes:
  data:
