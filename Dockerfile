FROM python:3.11-slim-bookworm

RUN useradd --create-home publius && install -d -o publius -m 700 /data /files /opt/publius
USER publius
ENV PATH=/opt/publius/bin:$PATH PUBLIUS_HOME=/data PYTHONUNBUFFERED=1

COPY --chown=publius . /tmp/source
# The kernels are compiled now, so that a new container is ready in seconds.
RUN python -m venv /opt/publius \
    && pip install --no-cache-dir --constraint /tmp/source/constraints.txt "/tmp/source[shared]" \
    && python -m chains.warmup

VOLUME /data
EXPOSE 8000
HEALTHCHECK --start-period=60s \
    CMD ["python", "-c", "import urllib.request; urllib.request.urlopen('http://127.0.0.1:8000/health')"]
ENTRYPOINT ["publius"]
CMD ["serve", "--host", "0.0.0.0", "--no-browser"]
