PYTHON ?= python3
BIN = .venv/bin
EXTRAS = dev,reference,ray,beam,gpu,hub,llm,transformers

.PHONY: demo test lint constraints

demo: .venv/.core
	$(BIN)/unigraphy demo --out demo

test: .venv/.dev
	$(BIN)/pytest

lint: .venv/.dev
	$(BIN)/ruff check .
	$(BIN)/ruff format --check .
	$(BIN)/mypy
	$(BIN)/lint-imports

# Pin what .venv holds now.
constraints:
	$(BIN)/pip freeze --exclude-editable | sed 's/+cpu//' | grep -viE '^(uv|py-spy|build|pyproject.hooks|triton)==' > constraints.txt

$(BIN)/uv:
	$(PYTHON) -m venv .venv
	$(BIN)/pip install -q uv

.venv/.core: pyproject.toml constraints.txt | $(BIN)/uv
	$(BIN)/uv pip install -q --python $(BIN)/python -c constraints.txt -e .
	touch $@

.venv/.dev: pyproject.toml constraints.txt | $(BIN)/uv
	$(BIN)/pip install -q -c constraints.txt torch # pip's settings can name a build without CUDA
	$(BIN)/uv pip install -q --python $(BIN)/python -c constraints.txt -e '.[$(EXTRAS)]'
	touch $@
