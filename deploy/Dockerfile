# One image for every service. Build it from the repository's root.
FROM python:3.13-slim

WORKDIR /opt/fliperama
COPY requirements/run.lock ./
RUN pip install --no-cache-dir --no-deps -r run.lock
COPY pyproject.toml README.md LICENSE ./
COPY src src
RUN pip install --no-cache-dir --no-deps --no-build-isolation . \
    && useradd --system --uid 10001 fliperama \
    && install -d -o fliperama /data /secrets /files

USER fliperama
ENV FLIPERAMA_HOST=0.0.0.0 FLIPERAMA_DATA_DIR=/data
EXPOSE 8000
ENTRYPOINT ["fliperama"]
CMD ["serve"]
