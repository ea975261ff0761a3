# From the project's root: docker build -f deploy/Dockerfile -t topicwalk .
FROM python:3.11-slim AS build
WORKDIR /source
COPY pyproject.toml README.md ./
COPY shared shared
COPY services services
RUN python -m venv /opt/topicwalk && /opt/topicwalk/bin/pip install --no-cache-dir ".[all]"

FROM python:3.11-slim
COPY --from=build /opt/topicwalk /opt/topicwalk
COPY deploy/fetch_spotlight_model.py /usr/local/bin/
RUN apt-get update && apt-get install -y --no-install-recommends libarchive-tools \
    && rm -rf /var/lib/apt/lists/*
RUN useradd --uid 10001 --home-dir /data topicwalk \
    && install -d -o topicwalk -g topicwalk /data /models
ENV PATH=/opt/topicwalk/bin:$PATH
# All that is written goes under /data, compiled kernels and large temporary files too.
ENV TOPICWALK_HOME=/data/home
ENV NUMBA_CACHE_DIR=/data/kernels
ENV TMPDIR=/data
USER 10001
WORKDIR /data
EXPOSE 8080
ENTRYPOINT ["topicwalk"]
CMD ["--help"]
