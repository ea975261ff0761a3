# Copy deploy/env.example to .env, fill it in, and run `docker compose up -d --build`.
# See docs/deployment.md.
name: topicwalk

x-environment: &environment
  TOPICWALK_BROKER: redis://:${REDIS_PASSWORD:?set REDIS_PASSWORD in .env}@redis:6379/0
  TOPICWALK_STORE: /data/store
  TOPICWALK_CONCURRENCY: ${TOPICWALK_CONCURRENCY:-1}
  TOPICWALK_SPOTLIGHT_URL: ${TOPICWALK_SPOTLIGHT_URL:-}
  TOPICWALK_SPARQL_URL: ${TOPICWALK_SPARQL_URL:-}
  TOPICWALK_NEO4J_URL: ${TOPICWALK_NEO4J_URL:-}
  TOPICWALK_NEO4J_PASSWORD: ${TOPICWALK_NEO4J_PASSWORD:-}

x-image: &image
  image: topicwalk:local
  pull_policy: never
  init: true
  read_only: true
  cap_drop: [ALL]
  security_opt: ["no-new-privileges:true"]

x-service: &service
  <<: *image
  restart: unless-stopped
  stop_grace_period: 1m
  env_file: [{path: .env, required: false}]  # For any other TOPICWALK_* setting.
  environment: *environment
  volumes: ["data:/data"]

x-worker: &worker
  <<: *service
  depends_on:
    gateway: {condition: service_healthy}
  healthcheck:
    test: [CMD, topicwalk, doctor, --worker]
    interval: 1m
    timeout: 20s
    start_period: 1m

services:
  gateway:
    <<: *service
    build: {context: ., dockerfile: deploy/Dockerfile}
    pull_policy: build
    command: [serve, --host, 0.0.0.0, --port, "8080"]
    environment:
      <<: *environment
      TOPICWALK_API_KEYS: ${TOPICWALK_API_KEYS:?set TOPICWALK_API_KEYS in .env}
    ports: ["${GATEWAY_ADDRESS:-127.0.0.1:8080}:8080"]
    depends_on:
      redis: {condition: service_healthy}
    healthcheck:
      test: [CMD, python, -c, "import urllib.request as r; r.urlopen('http://127.0.0.1:8080/healthz')"]
      interval: 10s
      timeout: 10s
      start_period: 3m

  annotator:
    <<: *worker
    command: [worker, annotator]

  extractor:
    <<: *worker
    command: [worker, extractor]

  vectorizer:
    <<: *worker
    command: [worker, vectorizer]

  # The store holds the jobs, so Redis saves nothing.
  redis:
    image: redis:7.2-alpine
    restart: unless-stopped
    command:
      [redis-server, --bind, 0.0.0.0, --port, "6379", --requirepass, "${REDIS_PASSWORD}",
       --save, "", --maxmemory-policy, noeviction]
    environment:
      REDISCLI_AUTH: ${REDIS_PASSWORD}
    healthcheck:
      test: [CMD-SHELL, "redis-cli -p 6379 ping | grep -q PONG"]
      interval: 5s

  # The Spotlight image's own download is broken. It leaves a model alone that is already there.
  spotlight-model:
    <<: *image
    profiles: [thesis, spotlight]
    entrypoint: [python, /usr/local/bin/fetch_spotlight_model.py]
    command: ["${SPOTLIGHT_LANGUAGE:-en}", /models, --url, "${SPOTLIGHT_MODEL_URL:-}"]
    volumes: ["spotlight-models:/models"]

  spotlight:
    image: dbpedia/dbpedia-spotlight
    profiles: [thesis, spotlight]
    restart: unless-stopped
    command: [spotlight.sh, "${SPOTLIGHT_LANGUAGE:-en}"]
    volumes:
      - type: volume
        source: spotlight-models
        target: /opt/spotlight/models
        volume: {nocopy: true}  # Or the folder would come to belong to this image's root.
    depends_on:
      spotlight-model: {condition: service_completed_successfully}
    healthcheck:
      test: [CMD, curl, -fsS, -o, /dev/null, -d, text=Berlin, "http://127.0.0.1/rest/annotate"]
      interval: 30s
      start_period: 20m

  neo4j:
    image: neo4j:5.26-community
    profiles: [thesis, neo4j]
    restart: unless-stopped
    environment:
      # Compose would demand a required variable even with this profile off. Left empty, it is
      # the image that refuses to start.
      NEO4J_AUTH: neo4j/${TOPICWALK_NEO4J_PASSWORD:-}
      NEO4J_dbms_usage__report_enabled: "false"
      NEO4J_server_memory_heap_max__size: 2G
      NEO4J_server_memory_pagecache_size: 1G
    volumes: ["neo4j-data:/data"]
    healthcheck:
      test: [CMD, wget, -q, -O, /dev/null, "http://127.0.0.1:7474"]
      interval: 10s
      start_period: 2m

volumes:
  data:
  spotlight-models:
  neo4j-data:
