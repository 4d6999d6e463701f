# footfall, Prometheus and Grafana on this machine's loopback. docs/monitoring.md explains it.
#
#   docker compose -f deploy/compose.yaml up                        the built-in world
#   DAT_DIR=/srv/ac docker compose -f deploy/compose.yaml up        the game's files
#   docker compose -f deploy/compose.yaml --profile load up         with simulated movers
name: footfall

services:
  footfall:
    build: &build
      context: ..
      dockerfile: deploy/Dockerfile
    command: serve --listen 0.0.0.0:7420 --http 0.0.0.0:7421 ${DAT_DIR:+--dat /dat}
    environment:
      # No token is asked for, since the ports are published on loopback alone.
      FOOTFALL_ACCESS__OPEN: "true"
    volumes:
      - type: bind
        source: ${DAT_DIR:-.}
        target: /dat
        read_only: true
    ports:
      - 127.0.0.1:7420:7420
      - 127.0.0.1:7421:7421
    restart: unless-stopped

  prometheus:
    image: prom/prometheus:v3.5.0
    volumes:
      - ./prometheus:/etc/prometheus:ro
      - prometheus:/prometheus
    ports:
      - 127.0.0.1:9090:9090
    restart: unless-stopped

  grafana:
    image: grafana/grafana:12.1.0
    environment:
      # Anyone on this machine may look; changing anything needs the admin's login.
      GF_AUTH_ANONYMOUS_ENABLED: "true"
      GF_AUTH_ANONYMOUS_ORG_ROLE: Viewer
      GF_DASHBOARDS_DEFAULT_HOME_DASHBOARD_PATH: /etc/grafana/dashboards/footfall.json
    volumes:
      - ./grafana/provisioning:/etc/grafana/provisioning:ro
      - ./grafana/dashboards:/etc/grafana/dashboards:ro
      - grafana:/var/lib/grafana
    ports:
      - 127.0.0.1:3000:3000
    depends_on: [prometheus]
    restart: unless-stopped

  load:
    profiles: [load]
    build: *build
    command: load --server footfall:7420 --movers 2000 --seconds 3600
    depends_on: [footfall]
    # It may start before the server listens.
    restart: on-failure:3

volumes:
  prometheus:
  grafana:
