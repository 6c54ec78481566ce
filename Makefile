PYTHON ?= python3
BIN := .venv/$(if $(filter Windows_NT,$(OS)),Scripts,bin)

.PHONY: report test lint format bench confirm

report: .venv/.base
	$(BIN)/lifecycle report

test: .venv/.dev
	$(BIN)/pytest $(ARGS)

lint: .venv/.dev
	$(BIN)/ruff check .
	$(BIN)/ruff format --check .
	$(BIN)/mypy
	$(BIN)/lint-imports
	mvn -q -B spotless:check

format: .venv/.dev
	$(BIN)/ruff check --fix-only .
	$(BIN)/ruff format .
	mvn -q -B spotless:apply

bench: .venv/.bench
	$(BIN)/python -m benchmarks $(ARGS)

# After a change to a bundled lab, a fault or a checker. LIFECYCLE_DATABASE names a PostgreSQL and a MySQL server.
confirm: .venv/.dev
	$(BIN)/lifecycle verify --save
	LIFECYCLE_DATABASE= $(BIN)/lifecycle matrix --engine jvm --save > /dev/null
	LIFECYCLE_DATABASE= $(BIN)/lifecycle matrix --engine jvm --save --framework langchain4j > /dev/null
	LIFECYCLE_DATABASE= $(BIN)/lifecycle report

.venv/.base: pyproject.toml
	$(PYTHON) -m venv .venv
	$(BIN)/python -m pip install --quiet --disable-pip-version-check --editable .
	touch $@

.venv/.dev .venv/.bench: .venv/.%: .venv/.base
	$(BIN)/python -m pip install --quiet --disable-pip-version-check --editable ".[$*]"
	touch $@
