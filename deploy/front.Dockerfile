# Kamailio and rtpengine, in the builds that the tests run.
FROM debian:bookworm-slim
# hadolint ignore=DL3008
RUN apt-get update \
    && apt-get install -y --no-install-recommends kamailio rtpengine-daemon \
    && rm -rf /var/lib/apt/lists/*
USER 65534
