VERSION := $(shell cat .python-version)
ifeq ($(OS),Windows_NT)
PYTHON ?= py -$(VERSION)
BIN := .venv/Scripts
else
PYTHON ?= python$(VERSION)
BIN := .venv/bin
endif
READY := .venv/.ready

.PHONY: demo test lint bench generate screenshot lock

demo: $(READY)
	@$(BIN)/python -m scripts.demo build/report.html

test: $(READY)
	$(BIN)/python -m pytest -n auto

lint: $(READY)
	$(BIN)/ruff check .
	$(BIN)/ruff format --check .
	$(BIN)/mypy
	$(BIN)/mypy --platform darwin
	$(BIN)/mypy --platform win32
	$(BIN)/lint-imports

bench: $(READY)
	$(BIN)/python -m benchmarks $(ARGS)

generate: $(READY)
	$(BIN)/python scripts/generate.py

screenshot: demo
	$(BIN)/python -m scripts.screenshot build/report.html docs/report.png

lock: $(READY)
	$(BIN)/python -m pip install --quiet uv
	$(BIN)/uv pip compile --quiet --universal --python-version $(VERSION) --no-header --no-annotate \
		--all-extras --group dev pyproject.toml --output-file requirements-dev.lock

$(READY): .python-version pyproject.toml requirements-dev.lock
	$(PYTHON) -m venv --clear .venv
	$(BIN)/python -m pip install --quiet --requirement requirements-dev.lock
	$(BIN)/python -m pip install --quiet --no-deps --no-build-isolation --editable .
	$(BIN)/python -m compileall -q src
	@touch $@
