PYTHON ?= python3
# The version that the figures were measured with. Set TORCH=torch for the newest.
TORCH ?= torch==2.13.0

SHELL := bash
.SHELLFLAGS := -e -o pipefail -c
BIN := .venv/bin
PYTEST := $(BIN)/pytest --numprocesses 2 --dist worksteal
INSTALLED := .venv/.installed

.PHONY: install demo test test-all gpu man

install: $(INSTALLED)

$(INSTALLED): setup.cfg pyproject.toml
	$(PYTHON) -m venv .venv
	$(BIN)/python -m pip install --quiet --no-compile '$(TORCH)'
	$(BIN)/python -m pip install --quiet --no-compile --editable '.[dev]'
	@# pip would compile on one core. It too passes over the few files that are for a newer Python.
	$(BIN)/python -m compileall -qq -j 0 .venv/lib sctg || true
	touch $@

demo: install
	@mkdir -p work
	$(BIN)/sctg-segment examples/news.jsonl | $(BIN)/sctg-label | $(BIN)/sctg-generate --mode past > work/demo.jsonl
	@printf '\n== The articles, labelled ==\n\n'
	@$(BIN)/sctg-render --source work/demo.jsonl
	@printf '== New articles, written from each headline to the same plan ==\n\n'
	@$(BIN)/sctg-render work/demo.jsonl
	@printf '== How often another labeller finds the planned role ==\n\n'
	@$(BIN)/sctg-label --model news-judge work/demo.jsonl | $(BIN)/sctg-score --metric accuracy --format table

test: install
	$(BIN)/ruff check .
	$(BIN)/ruff format --check .
	$(BIN)/lint-imports
	$(BIN)/mypy
	$(PYTEST) -m 'not slow'

# The slow tests load the shipped models at full size, or run a whole job from end to end.
test-all: test
	$(PYTEST) -m slow

gpu: install
	HF_HUB_OFFLINE=1 $(BIN)/pytest tests/test_devices.py -k cuda
	HF_HUB_OFFLINE=1 $(BIN)/python benchmarks/gpu.py

man: install
	$(BIN)/python scripts/make_man_pages.py
