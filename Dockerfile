FROM python:3.11-slim-bookworm

# The same steps as `make install`. The models are not fetched here: they go into the volume.
WORKDIR /opt/dragoman
COPY pyproject.toml README.md ./
COPY requirements requirements
COPY scripts scripts
COPY corpus corpus
COPY src src
RUN PIP_NO_CACHE_DIR=1 bash scripts/install.sh image \
    && rm -rf /var/lib/apt/lists/* \
    && useradd --uid 10001 --create-home dragoman \
    && install -d -o dragoman -m 700 /data /models /shared

USER 10001
ENV PATH=/opt/dragoman/.venv/bin:$PATH \
    DRAGOMAN_DATA=/data \
    DRAGOMAN_CACHE=/models \
    DRAGOMAN_SIP__LISTEN=0.0.0.0:5060 \
    DRAGOMAN_WEB__LISTEN=0.0.0.0:8080
VOLUME ["/data", "/models"]
EXPOSE 5060/udp 5060/tcp 8080/tcp

# The first start fetches and converts the models.
HEALTHCHECK --start-period=10m --interval=15s --timeout=5s \
    CMD ["python", "-c", "import urllib.request as u; u.urlopen('http://127.0.0.1:8080/healthz')"]
ENTRYPOINT ["dragoman"]
CMD ["serve"]
