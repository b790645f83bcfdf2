# `make` installs into .venv, lints, runs the examples and builds the site. `make help` lists the targets.

PYTHON ?= python3
BASE ?= origin/main
CORPUS ?= ../shared/corpus
# The benchmarks run Paddle's own examples, so they get no network.
OFFLINE ?= unshare --map-root-user --net

BIN := .venv/bin
INSTALLED := .venv/.installed
BUILD_SITE := $(BIN)/rfckit html rfcs _build/html --sphinx-conf conf.py
ACCURACY := $(patsubst %,tools/benchmarks/%.py,accuracy bugs counterparts mutants site_truth verify_corpus)
INDEX := tools/rfckit/api/exports/paddle.json
LIBRARIES := tools/rfckit/counterparts/indexes
# Those for which both rfckit and the pinned Paddle have a wheel.
PADDLE_PYTHONS := 3.11 3.12 3.13
NEWEST_PYTHON := 3.15
# The RFCs' own tests import Paddle, so they cannot even be collected without it.
# To keep CI short, long searches through generated inputs run only in `make test`. Beyond that, the site is tested
# at the lower bounds, which matter most to it, and the examples and the laws on the newest Python. The gate only
# joins these parts, so it is tested once.
SEARCHES := tests/linting/test_cache.py tests/examples/test_update.py tests/site/preview/test_every_change.py
WITHOUT_PADDLE := -n logical -m 'not paddle' $(addprefix --ignore ,tests/rfcs tests/gate $(SEARCHES))

.PHONY: all install install-torch install-tensorflow lint doctest verify html preview serve test test-newest test-lowest bench accuracy bench-rfcs fuzz wine vscode index library-indexes check-index help
# The site shows the results of the examples and the laws, so the order counts.
.NOTPARALLEL:

all: lint doctest verify html ## install, lint, run the examples, verify the APIs and build the site

install: $(INSTALLED) ## create .venv, with rfckit, Paddle and the development tools

# Without bytecode, importing Paddle takes several times as long.
$(INSTALLED): pyproject.toml constraints.txt
	@python='$(PYTHON)'; cure=''; \
	if test -x $(BIN)/python; then python=$(BIN)/python; cure='rm -r .venv; '; fi; \
	version=$$($$python -c 'import sys; print("%d.%d" % sys.version_info[:2])') || exit 1; \
	case ' $(PADDLE_PYTHONS) ' in *" $$version "*) ;; *) \
	    echo "$$python is Python $$version, and rfckit with Paddle needs one of: $(PADDLE_PYTHONS)." >&2; \
	    echo "Install one, and name it: $${cure}make PYTHON=python$(lastword $(PADDLE_PYTHONS))" >&2; exit 1;; \
	esac
	test -x $(BIN)/python || $(PYTHON) -m venv .venv
	$(BIN)/python -m pip install --disable-pip-version-check --compile -c constraints.txt -e '.[paddle,lsp,scipy,dev]'
	$(BIN)/python -m compileall -q tools/rfckit
	touch $@

install-torch: .venv-torch/.installed ## create .venv-torch, for the RFCs' bench cases

install-tensorflow: .venv-tensorflow/.installed ## create .venv-tensorflow, for the RFCs' bench cases

.venv-%/.installed: requirements/%.txt
	test -x $(@D)/bin/python || $(PYTHON) -m venv $(@D)
	$(@D)/bin/python -m pip install --disable-pip-version-check -r $<
	touch $@

lint: install ## check the RFCs and the manual, and their reST pages with doc8
	$(BIN)/rfckit lint

doctest: install ## run the examples in the RFCs, on every device at hand
	$(BIN)/rfckit doctest --device all --save _build/doctest.json

verify: install ## hold the RFCs' APIs to the laws, on every device at hand
	$(BIN)/rfckit verify --device all --save _build/verify.json
	$(BIN)/rfckit verify --against shipped --save _build/verify-shipped.json

html: install ## build the RFCs and the manual into _build/html
	$(BUILD_SITE) --strict

preview: install ## build the site so that it opens on what changed since BASE
	$(BUILD_SITE) --base '$(BASE)'

serve: install ## serve the site, and build it again on each save
	$(BUILD_SITE) --serve

test: install ## run the tests
	$(BIN)/pytest -n logical

test-newest: .venv-newest/.installed ## run most tests that need no Paddle on the newest Python
	.venv-newest/bin/pytest $(WITHOUT_PADDLE) --ignore tests/site

test-lowest: .venv-lowest/.installed ## run most of them with every dependency at its lower bound
	.venv-lowest/bin/pytest $(WITHOUT_PADDLE) --ignore tests/examples --ignore tests/verify/laws

.venv-newest/.installed: pyproject.toml requirements/newest.txt
	python$(NEWEST_PYTHON) -m venv --clear $(@D) 2> /dev/null || { \
	    rm -rf $(@D)-python && micromamba create -q -y -p '$(CURDIR)/$(@D)-python' -c conda-forge python=$(NEWEST_PYTHON) && \
	    $(@D)-python/bin/python -m venv --clear $(@D); }
	$(@D)/bin/python -m pip install --disable-pip-version-check -c requirements/newest.txt -e '.[lsp,scipy,test]'
	touch $@

.venv-lowest/.installed: pyproject.toml constraints.txt .ci/lowest.py
	$(PYTHON) -m venv --clear $(@D)
	$(@D)/bin/python .ci/lowest.py > $(@D)/constraints.txt
	$(@D)/bin/python -m pip install --disable-pip-version-check -c $(@D)/constraints.txt -e '.[lsp,scipy,test]'
	touch $@

# clauses.py, manuals.py and site_language.py are run by hand, on the documents or the site that they are given.
bench: SCRIPTS = $(filter-out $(ACCURACY) %/clauses.py %/manuals.py %/site_language.py,$(wildcard tools/benchmarks/[!_]*.py))
accuracy: SCRIPTS = $(ACCURACY)
bench: install ## measure how fast rfckit is (CORPUS=...)
accuracy: install ## measure how often it is right, in about half an hour (CORPUS=...)
bench accuracy:
	@status=0; for script in $(SCRIPTS); do \
	    echo "== $$script"; \
	    if grep -q -e '--corpus' $$script; then set -- --corpus '$(CORPUS)'; else set --; fi; \
	    $(OFFLINE) $(BIN)/python $$script "$$@" || status=1; \
	done; exit $$status

bench-rfcs: install install-torch install-tensorflow ## time and compare the RFCs' implementations (BENCH='--save FILE')
	$(BIN)/rfckit bench --no-skips $(BENCH)

fuzz: install ## run every fuzzer in tools/fuzz, for ten minutes each (FUZZ='--seconds N')
	for script in tools/fuzz/[!_]*.py; do $(BIN)/python $$script $(FUZZ) || exit 1; done

wine: install .venv-wine/.installed ## run the commands on Windows CPython, under Wine; needs apt and micromamba
	$(BIN)/pytest tests/platforms/wine_check.py

.venv-wine/.installed: pyproject.toml constraints.txt
	.ci/wine install
	touch $@

vscode: ## package the VS Code extension into _build/rfckit.vsix; the only target that needs Node
	mkdir -p _build
	cd editors/vscode && npm ci --ignore-scripts && npm run package -- --out ../../_build/rfckit.vsix

index: install ## export the installed Paddle's API index into the package
	$(BIN)/rfckit index $(INDEX)

library-indexes: install install-torch ## export the small indexes of PyTorch, NumPy and SciPy (CHECK=--check compares)
	$(BIN)/rfckit index $(LIBRARIES)/numpy.json --library numpy $(CHECK)
	$(BIN)/rfckit index $(LIBRARIES)/scipy.json --library scipy $(CHECK)
	PYTHONPATH=$$(echo .venv-torch/lib/*/site-packages) $(BIN)/rfckit index $(LIBRARIES)/torch.json --library torch $(CHECK)

check-index: install ## fail if the packaged index is not that of the installed Paddle
	$(BIN)/rfckit index $(INDEX) --check

help: ## list the targets
	@awk -F ':.*## ' '/^[a-z-]+:.*## / { printf "make %-20s %s\n", $$1, $$2 }' $(MAKEFILE_LIST)
