PYTHON ?= python3
BIN := .venv/bin
PYTEST := $(BIN)/pytest -n auto --dist worksteal -rfE
C_FILES = $(shell find runtime -name '*.[ch]')

# Compiles, runs and reports on two schemes.
demo: .venv/installed
	for scheme in bb1 waters11; do \
	    $(BIN)/pairc build $$scheme -o build/$$scheme && \
	    $(BIN)/pairc test $$scheme && \
	    $(BIN)/pairc report $$scheme || exit 1; \
	done

test: bytecode
	$(PYTEST) -m "not exhaustive"

test-all: bytecode
	$(PYTEST)

# The tests start pairc hundreds of times, and Python may have been told to keep no bytecode.
bytecode: .venv/installed-dev
	$(BIN)/python -m compileall -q compiler

lint: .venv/installed-dev
	$(BIN)/ruff check .
	$(BIN)/ruff format --check .
	$(BIN)/mypy
	$(BIN)/clang-format --dry-run -Werror $(C_FILES)

# Rewrites generated/, and locks any example that has no lock yet.
refresh: .venv/installed-dev
	$(PYTEST) tests/golden --refresh

# SEEDS is FIRST:COUNT.
SEEDS ?= 1000:2000
FUZZ_SECONDS ?= 1200
fuzz: .venv/installed-dev
	PAIRC_FUZZ_SEEDS=$(SEEDS) $(PYTEST) tests/fuzz
	PAIRC_FUZZ_SECONDS=$(FUZZ_SECONDS) $(PYTEST) tests/audit/test_fuzzing.py

# Every shipped scheme, and every curve with one scheme. It takes long.
audit: .venv/installed-dev
	$(BIN)/python tests/audit/everything.py

# Run these on an idle machine.
bench: .venv/installed-dev
	$(BIN)/python bench/run.py
	$(BIN)/python bench/levels.py
	$(BIN)/python bench/predictions.py
	$(BIN)/python bench/scaling.py
	$(BIN)/python bench/compiling.py
	$(BIN)/python bench/streaming.py
	$(BIN)/python bench/blobs.py

papers: .venv/installed-dev
	$(BIN)/python bench/reproduce.py --write

# Newer compilers than a distribution's, which tests/support/needs.py looks for.
COMPILERS := $(HOME)/.cache/pairc-compilers
compilers: $(COMPILERS)/installed

$(COMPILERS)/installed:
	micromamba create --quiet --yes --prefix $(COMPILERS) --channel conda-forge \
	    'gcc_impl_linux-64>=15' 'gcc_impl_linux-aarch64>=15' 'clang>=21'
	touch $@

$(BIN)/pip:
	$(PYTHON) -m venv .venv

.venv/installed: pyproject.toml | $(BIN)/pip
	$(BIN)/pip install --quiet --editable .
	touch $@

.venv/installed-dev: pyproject.toml | $(BIN)/pip
	$(BIN)/pip install --quiet --editable ".[dev]"
	touch $@ .venv/installed

.PHONY: bytecode compilers demo test test-all lint refresh fuzz audit bench papers
