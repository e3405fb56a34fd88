# One image for a Ray head, its workers and the command line. docs/cluster.md shows its use.
ARG BASE=python:3.11.13-slim-bookworm

FROM ${BASE} AS install
RUN python3 -m venv /opt/perfectplay
COPY constraints.txt pyproject.toml README.md /source/
COPY analysis /source/analysis
COPY conf /source/conf
COPY pipeline /source/pipeline
COPY tasks /source/tasks
RUN /opt/perfectplay/bin/pip install --no-cache-dir --constraint /source/constraints.txt \
    '/source[mysql,postgres,s3]'

FROM ${BASE}
# KubeRay's health checks call wget, and its login shell would reset PATH.
RUN apt-get update \
    && apt-get install --yes --no-install-recommends wget \
    && rm -rf /var/lib/apt/lists/* \
    && echo 'PATH=/opt/perfectplay/bin:$PATH' >/etc/profile.d/perfectplay.sh \
    && useradd --uid 1000 --create-home player
COPY --from=install /opt/perfectplay /opt/perfectplay

# Without the empty address, Ray reports that reporting is off.
ENV PATH=/opt/perfectplay/bin:$PATH \
    HOME=/home/player \
    PERFECTPLAY_IMAGE=1 \
    RAY_USAGE_STATS_ENABLED=0 \
    RAY_USAGE_STATS_REPORT_URL="" \
    MLFLOW_DISABLE_TELEMETRY=true \
    MLFLOW_MODEL_CATALOG_URI=""
USER 1000:1000
WORKDIR /home/player
# A head probes cloud metadata addresses unless its home holds a cluster config.
RUN echo '{}' >ray_bootstrap_config.yaml
# Kernels for this CPU. A node with another kind compiles its own when it first needs them.
RUN perfectplay run experiment=warm_up cluster=inline tracking=none store=/tmp/warm_up \
    && rm -r /tmp/warm_up

CMD ["perfectplay", "--help"]
