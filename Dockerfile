FROM python:3.13-slim

WORKDIR /app
COPY requirements/ requirements/
RUN pip install --no-cache-dir --requirement requirements/run.txt --constraint requirements/dev.txt "psycopg[binary]"
COPY . .
RUN useradd --system --uid 10001 twofold && install -d -o twofold -m 700 /data

USER twofold
ENV TWOFOLD_DATA_DIR=/data
VOLUME /data
EXPOSE 8000
HEALTHCHECK CMD ["python", "-c", "import urllib.request; urllib.request.urlopen('http://127.0.0.1:8000/healthz')"]
ENTRYPOINT ["python", "manage.py"]
CMD ["serve", "--host", "0.0.0.0"]
