PYTHON ?= python3
BIN := .venv/bin

.PHONY: demo install test check translations

demo: install
	$(BIN)/listenlab demo $(if $(BIND),--bind $(BIND))

install: .venv/.installed

test: .venv/.tools
	.ci/install-programs
	$(BIN)/pytest -n 2 --dist loadfile $(ARGS)

check: .venv/.tools node_modules/.package-lock.json
	$(BIN)/ruff check .
	$(BIN)/ruff format --check .
	npx biome ci
	$(BIN)/mypy
	$(BIN)/lint-imports

# Needs GNU gettext. Edit the .po files between two runs.
translations: install
	$(BIN)/listenlab makemessages -l zh_Hans -l ja -i node_modules --no-location --no-obsolete --no-wrap
	cd listenlab && ../$(BIN)/listenlab compilemessages

.venv/.installed: pyproject.toml constraints.txt
	@$(PYTHON) -c 'import sys; sys.exit(sys.version_info < (3, 11) and "Listenlab needs Python 3.11 or newer: try make PYTHON=python3.12")'
	$(PYTHON) -m venv .venv
	$(BIN)/pip install --quiet --constraint constraints.txt --editable .
	@$(BIN)/python -m compileall -q listenlab inference studies analysis
	@touch $@

.venv/.tools: .venv/.installed
	$(BIN)/pip install --quiet --constraint constraints.txt --editable '.[dev,cluster]'
	@touch $@

node_modules/.package-lock.json: package-lock.json
	npm ci --no-audit --no-fund
