BIN := .venv/bin

.PHONY: run install test lint lock

run: install
	@exec $(BIN)/dragoman serve $(ARGS)

install:
	@bash scripts/install.sh run $(ARGS)

test:
	@bash scripts/install.sh test
	@$(MAKE) --no-print-directory lint
	$(BIN)/pytest --numprocesses 2 --dist loadfile $(ARGS)

lint:
	$(BIN)/ruff check .
	$(BIN)/ruff format --check .
	$(BIN)/mypy
	$(BIN)/lint-imports

LOCK := $(BIN)/uv pip compile --quiet --universal --python-version 3.11 --no-header --no-annotate --no-emit-package torch \
	--overrides requirements/overrides.in pyproject.toml requirements/torch-needs.in

lock:
	$(LOCK) --extra dev -o requirements/test.txt
	$(LOCK) --extra eval --extra train --extra gtts --constraints requirements/test.txt -o requirements/run.txt
