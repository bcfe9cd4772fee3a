# approval-gate with PostgreSQL. Copy env.example to .env beside this file, then:
#   docker compose -f deploy/compose.yml up --build
name: approval-gate

services:
  gate:
    build:
      context: ..
      dockerfile: deploy/Dockerfile
    env_file:
      - path: .env
        required: false
    environment:
      # The password is apart from the URL, so that it needs no escaping.
      APPROVAL_GATE_DATABASE: postgres://gate@postgres/gate?sslmode=disable
      PGPASSWORD: &password ${POSTGRES_PASSWORD:?set POSTGRES_PASSWORD in deploy/.env}
      APPROVAL_GATE_ADDR: ":8080"
      APPROVAL_GATE_METRICS_ADDR: ":9090"
    # Loopback only: a proxy that ends TLS goes in front of 8080.
    ports:
      - 127.0.0.1:8080:8080
      - 127.0.0.1:9090:9090
    volumes:
      - credentials:/data
    read_only: true
    tmpfs: [/tmp]
    cap_drop: [ALL]
    security_opt: ["no-new-privileges:true"]
    stop_grace_period: 30s
    restart: unless-stopped
    depends_on:
      postgres:
        condition: service_healthy

  postgres:
    image: postgres:17
    environment:
      POSTGRES_USER: gate
      POSTGRES_DB: gate
      POSTGRES_PASSWORD: *password
    volumes:
      - database:/var/lib/postgresql/data
    healthcheck:
      # Over TCP, since the image's first start serves only its socket for a while.
      test: [CMD, pg_isready, --host=127.0.0.1, --username=gate]
      interval: 2s
      retries: 30
    restart: unless-stopped

volumes:
  credentials:
  database:
