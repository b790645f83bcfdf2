# `make` installs into .venv, lints, runs the examples and builds the site. `make help` lists the targets.

PYTHON ?= python3
VENV ?= .venv
CORPUS ?= ../shared/corpus
PORT ?= 8000

BIN := $(VENV)/bin
INSTALLED := $(VENV)/.installed
SITE := _build/html
INDEX := tools/rfckit/api/exports/paddle.json

.PHONY: all install lint doctest html serve test bench index help

all: lint doctest html ## install, lint, run the examples and build the site

install: $(INSTALLED) ## create .venv, with rfckit, Paddle and the development tools

# Without bytecode, importing Paddle takes several times as long.
$(INSTALLED): pyproject.toml constraints.txt
	test -x $(BIN)/python || $(PYTHON) -m venv $(VENV)
	$(BIN)/python -m pip install --disable-pip-version-check --compile -c constraints.txt -e '.[paddle,dev]'
	$(BIN)/python -m compileall -q tools/rfckit
	touch $@

lint: install ## check the RFCs, and the reST pages with doc8
	$(BIN)/rfckit lint

doctest: install ## run the examples in the RFCs
	$(BIN)/rfckit doctest

html: install ## build the RFCs and the manual into _build/html
	$(BIN)/sphinx-build -W --keep-going -q -b html -d _build/doctrees . $(SITE)

serve: html ## serve the site on http://127.0.0.1:8000 (PORT=...)
	$(BIN)/python -m http.server --bind 127.0.0.1 --directory $(SITE) $(PORT)

test: install ## run the tests
	$(BIN)/pytest -n auto

bench: install ## measure rfckit itself, with every script in tools/benchmarks (CORPUS=...)
	@status=0; for script in tools/benchmarks/[!_]*.py; do \
	    echo "== $$script"; \
	    if grep -q -e '--corpus' $$script; then set -- --corpus '$(CORPUS)'; else set --; fi; \
	    $(BIN)/python $$script "$$@" || status=1; \
	done; exit $$status

index: install ## export the installed Paddle's API index into the package
	$(BIN)/rfckit index $(INDEX)

help: ## list the targets
	@awk -F ':.*## ' '/^[a-z-]+:.*## / { printf "make %-12s %s\n", $$1, $$2 }' $(MAKEFILE_LIST)
