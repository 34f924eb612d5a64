# One process on SQLite:          docker compose up --detach
# Two processes on PostgreSQL:    docker compose --profile cluster up --detach shard-0 shard-1
# A command:                      docker compose run --rm bot doctor

x-bot: &bot
  build: .
  env_file: .env
  restart: unless-stopped
  # Discord resets the token of a bot that logs in 1,000 times in a day, and Docker's own back-off is too short to
  # prevent that. So a bot that fails waits three minutes before its container ends.
  entrypoint:
    - sh
    - -c
    - |
      if [ $$# -gt 0 ]; then exec triadbot "$$@"; fi
      trap 'kill $$! 2>/dev/null; wait $$!; exit $$?' TERM INT
      triadbot &
      wait $$! || { sleep 180 & wait $$!; exit 1; }
    - triadbot # the script's $0, so that the first argument is not taken for it

x-shard: &shard
  TRIADBOT_DATABASE: postgresql://triadbot@postgres/triadbot
  # Not in the URL, where some characters would need escaping.
  PGPASSWORD: ${POSTGRES_PASSWORD:-}
  TRIADBOT_SHARD_COUNT: "2"

services:
  bot:
    <<: *bot
    volumes: ["data:/app/data"]

  shard-0: &on-postgres
    <<: *bot
    profiles: [cluster]
    environment: { <<: *shard, TRIADBOT_SHARD_IDS: "0" }
    depends_on:
      postgres: { condition: service_healthy }

  shard-1:
    <<: *on-postgres
    environment: { <<: *shard, TRIADBOT_SHARD_IDS: "1" }

  postgres:
    image: postgres:17
    profiles: [cluster]
    restart: unless-stopped
    environment:
      POSTGRES_USER: triadbot
      POSTGRES_PASSWORD: ${POSTGRES_PASSWORD:-}
    volumes: ["postgres:/var/lib/postgresql/data"]
    healthcheck:
      test: [CMD, pg_isready, --host, 127.0.0.1, --username, triadbot]
      interval: 5s

volumes:
  data:
  postgres:
