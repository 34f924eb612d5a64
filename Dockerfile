FROM python:3.14-slim

# For Chinese, Japanese and Korean names in pictures. Only the one face that is drawn with is kept.
RUN apt-get update && apt-get install --yes --no-install-recommends fonts-noto-cjk \
    && find /usr/share/fonts -name 'Noto*CJK*' ! -name NotoSansCJK-Regular.ttc -delete \
    && rm -rf /var/lib/apt/lists/*

WORKDIR /src
COPY pyproject.toml requirements.txt README.md LICENSE ./
COPY triadbot triadbot
COPY cogs cogs
COPY data data
RUN pip install --no-cache-dir --constraint requirements.txt ".[postgres]" \
    && useradd --uid 10001 triadbot \
    && install -d -o triadbot /app/data

USER triadbot
WORKDIR /app
VOLUME /app/data
ENV TRIADBOT_METRICS_ADDRESS=127.0.0.1:9100 PYTHONUNBUFFERED=1
HEALTHCHECK --start-period=2m CMD ["python", "-c", "import urllib.request as r; r.urlopen('http://127.0.0.1:9100/healthz', timeout=5)"]
ENTRYPOINT ["triadbot"]
