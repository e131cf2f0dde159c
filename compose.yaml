# A web server, two workers, PostgreSQL and Redis. docs/deployment.md says what to put in .env.

x-publius: &publius
  build: .
  init: true
  restart: unless-stopped
  env_file: .env
  environment:
    PUBLIUS_URL: ${PUBLIUS_URL:?the address that people will type}
    PUBLIUS_SECRET_KEY: ${PUBLIUS_SECRET_KEY:?a long random string}
    # The port is published on loopback alone, so only a proxy on this machine can reach it.
    PUBLIUS_PROXY: "*"
    PUBLIUS_FILES: /files
    DATABASE_URL: postgres://publius:${POSTGRES_PASSWORD:?a random string of letters and digits}@postgres/publius
    REDIS_URL: redis://redis:6379/0
  volumes:
    - files:/files
  depends_on:
    postgres:
      condition: service_healthy
    redis:
      condition: service_started

services:
  web:
    <<: *publius
    command: [serve, --host, 0.0.0.0, --no-browser, --no-worker]
    ports:
      - 127.0.0.1:8000:8000

  worker:
    <<: *publius
    command: [worker]
    healthcheck:
      disable: true
    deploy:
      replicas: 2

  postgres:
    image: postgres:15
    restart: unless-stopped
    environment:
      POSTGRES_USER: publius
      POSTGRES_PASSWORD: ${POSTGRES_PASSWORD}
    volumes:
      - database:/var/lib/postgresql/data
    healthcheck:
      test: [CMD, pg_isready, --host, 127.0.0.1, --username, publius]
      interval: 3s

  redis:
    image: redis:7
    restart: unless-stopped
    # Jobs are rows in the database, so Redis has nothing worth keeping.
    command: [redis-server, --save, ""]

volumes:
  database:
  files:
