# The whole arcade, or any one service of a cluster. Build it from the repository's root.
# The base needs only Python 3.11 to 3.13, with venv.
ARG BASE=docker.io/library/python:3.13-slim
FROM $BASE

WORKDIR /opt/fliperama
ENV PATH=/opt/fliperama/venv/bin:$PATH
COPY requirements/run.lock ./
RUN python3 -m venv venv && pip install --no-cache-dir --no-deps -r run.lock
COPY pyproject.toml README.md LICENSE ./
COPY src src
RUN pip install --no-cache-dir --no-deps --no-build-isolation . \
    && useradd --uid 10001 --no-create-home --shell /usr/sbin/nologin fliperama \
    && install -d -o fliperama /data /secrets /files

USER 10001
ENV FLIPERAMA_HOST=0.0.0.0 FLIPERAMA_DATA_DIR=/data
VOLUME /data
EXPOSE 8000 80 443
HEALTHCHECK --interval=30s --timeout=20s --start-period=2m CMD ["fliperama", "doctor", "--ready"]
ENTRYPOINT ["fliperama"]
CMD ["serve"]
