PYTHON ?= python3
BIN = .venv/bin
EXTRAS = dev,reference,ray,beam,gpu,hub,llm,pretrained,speech,transformers

# Those that need no extra, no server and no shell.
CORE_TESTS = tests/orthography/test_normalize.py tests/orthography/test_rules.py tests/formats tests/test_stored.py \
	tests/test_systems.py tests/embeddings/test_model.py tests/embeddings/test_recipe.py tests/eval/test_scores.py \
	tests/pipelines/test_corpus.py tests/pipelines/test_duplicates.py tests/retrieval/test_concordance.py \
	tests/jobs/test_archive.py tests/jobs/test_damage.py tests/jobs/test_users_files.py \
	tests/jobs/test_run.py tests/jobs/test_refresh.py

.PHONY: reference demo test test-windows test-lowest lint constraints

demo: .venv/.core
	$(BIN)/unigraphy demo --out demo

test: .venv/.dev
	$(BIN)/pytest -n 2 --dist loadgroup

# On Windows' own Python, under Wine. scripts/wine.sh says what that needs.
test-windows: .venv/.dev
	scripts/wine.sh -m pytest -p no:cacheprovider $(CORE_TESTS)
	$(BIN)/pytest tests/same_under_wine.py

# With the lowest version of each library that pyproject.toml allows.
test-lowest: | $(BIN)/uv
	$(BIN)/uv venv -q --clear --python $(BIN)/python .venv/lowest
	$(BIN)/uv pip install -q --python .venv/lowest --resolution lowest-direct -e .
	$(BIN)/uv pip install -q --python .venv/lowest fpdf2 hypothesis odfdo praatio pympi-ling pysubs2 pytest python-docx faker pytest-xdist
	.venv/lowest/bin/pytest -n 2 --dist loadgroup $(CORE_TESTS)

lint: .venv/.dev
	$(BIN)/ruff check .
	$(BIN)/ruff format --check .
	$(BIN)/mypy
	$(BIN)/lint-imports

# Pin what .venv holds now.
constraints:
	$(BIN)/pip freeze --exclude-editable | sed 's/+cpu//' | grep -viE '^(uv|py-spy|build|pyproject.hooks|triton|gensim|bicleaner.ai.glove|nvidia.*|cuda.*)(==| @)' > constraints.txt

$(BIN)/uv:
	$(PYTHON) -m venv .venv
	$(BIN)/pip install -q uv

.venv/.core: pyproject.toml constraints.txt | $(BIN)/uv
	$(BIN)/uv pip install -q --python $(BIN)/python -c constraints.txt -e .
	touch $@

.venv/.dev: pyproject.toml constraints.txt | $(BIN)/uv
	$(BIN)/uv pip install -q --python $(BIN)/python -c constraints.txt -e '.[$(EXTRAS)]'
	touch $@

# Write what follows from the declared options and the docstrings.
reference: .venv/.dev
	$(BIN)/python scripts/reference.py
