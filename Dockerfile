FROM python:3.11-slim-bookworm AS build
RUN apt-get update && apt-get install -y --no-install-recommends binutils
WORKDIR /src
COPY deploy/requirements.txt ./
RUN python3 -m venv /opt/venv && /opt/venv/bin/pip install --no-cache-dir --no-deps -r requirements.txt
COPY pyproject.toml README.md ./
COPY app app
COPY static static
COPY templates templates
COPY precomputed precomputed
RUN /opt/venv/bin/pip install --no-cache-dir --no-deps . && /opt/venv/bin/pip check
# POT's debugging symbols and the libraries' own tests are almost half of the installation.
RUN strip --strip-debug /opt/venv/lib/python3*/site-packages/ot/*/*.so \
    && find /opt/venv -type d -name tests -prune -exec rm -r {} + \
    && /opt/venv/bin/pip uninstall --yes pip setuptools

FROM python:3.11-slim-bookworm
COPY --from=build /opt/venv /opt/venv
ENV GLLIM_ABC_HOST=0.0.0.0 PORT=8000 PYTHONDONTWRITEBYTECODE=1
USER 65534:65534
EXPOSE 8000
HEALTHCHECK --interval=15s --timeout=5s --start-period=20s \
    CMD ["/opt/venv/bin/python", "-c", "import os, urllib.request as web; web.urlopen(f'http://127.0.0.1:{os.environ[\"PORT\"]}/healthz')"]
CMD ["/opt/venv/bin/gllim-abc", "serve"]
