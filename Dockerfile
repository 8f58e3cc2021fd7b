# A course server. docs/serving.md says how to run it.
FROM python:3.11-slim
ENV PIP_NO_CACHE_DIR=1

COPY requirements.txt /source/
RUN pip install --no-deps --index-url https://download.pytorch.org/whl/cpu $(grep ^torch /source/requirements.txt) \
    && pip install -r /source/requirements.txt
COPY . /source
RUN pip install /source && useradd --create-home robustlab

USER robustlab
WORKDIR /home/robustlab
RUN robustlab prepare --weights-only

EXPOSE 8501
ENTRYPOINT ["robustlab", "--no-browser", "--host", "0.0.0.0"]
