FROM python:3.12-slim

COPY . /tmp/assortlab
RUN pip install --no-cache-dir /tmp/assortlab && rm -r /tmp/assortlab && useradd --create-home assortlab \
    && install -d -o assortlab /projects

USER assortlab
ENV ASSORTLAB_PROJECTS=/projects
WORKDIR /home/assortlab
RUN assortlab prepare --no-download
EXPOSE 8501

# It refuses to start until `docker run` adds either `--secrets FILE` or `--public`.
ENTRYPOINT ["assortlab", "serve", "--host", "0.0.0.0", "--port", "8501"]
