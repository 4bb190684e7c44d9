PYTHON ?= python3
# More for the command itself: make run ARGS="--port 8080", make test ARGS="-k rules".
ARGS ?=
# How many processes run the tests. With 0 they run in pytest's own, as a debugger needs.
WORKERS ?= auto

RUN := .venv-run
DEV := .venv
PHONES := $(if $(filter-out 0,$(LAN)),--lan)
OLDEST := .venv-oldest
# The tests of what runs in a browser, and of the rules, which use no dependency.
NOT_ON_OLDEST := browser wanderer scripts rules
UV := $(DEV)/bin/uv
LOCK := $(UV) pip compile --quiet --universal --python-version 3.11 --no-header --no-annotate pyproject.toml
# What it makes is kept in git, so that running the site needs no bundler.
BUNDLE := $(DEV)/bin/deno run --quiet --allow-read --allow-write=static/built --unstable-bundle static/js/bundle.js

export DENO_NO_UPDATE_CHECK := 1

.PHONY: help run demo test test-oldest wander lint scripts bench screenshots lock

help:
	@echo "make run          serve the site; add LAN=1 to let phones in"
	@echo "make demo         serve a sample campaign on throwaway data"
	@echo "make test         run the tests"
	@echo "make test-oldest  run the tests that dependencies bear on, with the oldest allowed"
	@echo "make wander       play at random in browsers, and check each step"
	@echo "make lint         check style, types, imports, templates, scripts and migrations"
	@echo "make scripts      bundle static/js into the scripts that pages load"
	@echo "make bench        run the benchmarks"
	@echo "make screenshots  redraw the manual's pictures"
	@echo "make lock         update requirements/ from pyproject.toml"

run: $(RUN)/ready
	@exec $(RUN)/bin/python manage.py serve $(PHONES) $(ARGS)

demo: $(RUN)/ready
	@exec $(RUN)/bin/python manage.py demo $(PHONES) $(ARGS)

test: $(DEV)/ready
	$(DEV)/bin/python -m pytest -n $(WORKERS) $(ARGS)

test-oldest: $(OLDEST)/ready
	$(OLDEST)/bin/python -m pytest -n $(WORKERS) $(addprefix --ignore tests/,$(NOT_ON_OLDEST)) $(ARGS)

wander: $(DEV)/ready
	$(DEV)/bin/python -m tests.wanderer $(ARGS)

lint: $(DEV)/ready
	$(DEV)/bin/ruff check .
	$(DEV)/bin/ruff format --check .
	$(DEV)/bin/mypy
	$(DEV)/bin/lint-imports
	$(DEV)/bin/djlint templates --lint
	! LC_ALL=C.UTF-8 grep -rnE '^.{121}' templates
	$(DEV)/bin/deno fmt --check
	$(DEV)/bin/deno lint
	$(BUNDLE) --check
	DJANGO_SETTINGS_MODULE=tests.settings $(DEV)/bin/python manage.py makemigrations --check --dry-run

scripts: $(DEV)/ready
	$(BUNDLE)

bench: $(DEV)/ready
	$(DEV)/bin/python -m bench $(ARGS)

screenshots: $(DEV)/ready
	$(DEV)/bin/python -m tests.browser.screenshots $(ARGS)

# The site runs on the very versions that it is tested with.
lock: $(DEV)/ready
	$(LOCK) --extra postgres --group dev --output-file requirements/dev.txt $(ARGS)
	$(LOCK) --constraint requirements/dev.txt --output-file requirements/run.txt

# The test tools are as new as the site's oldest dependencies allow.
$(OLDEST)/ready: pyproject.toml | $(DEV)/ready
	$(DEV)/bin/python -m venv --clear $(@D)
	$(UV) pip compile --quiet --python $(@D) --resolution lowest-direct --extra postgres pyproject.toml \
		--output-file $(@D)/oldest.txt
	$(UV) pip install --quiet --compile-bytecode --python $(@D) --requirement $(@D)/oldest.txt --group test
	@touch $@

$(RUN)/ready: requirements/run.txt
$(DEV)/ready: requirements/dev.txt
$(RUN)/ready $(DEV)/ready:
	@$(PYTHON) -c 'import sys; sys.version_info < (3, 11) and sys.exit("Twofold needs Python 3.11 or newer. Name one, as in: make run PYTHON=python3.12")'
	@echo "Installing packages into $(@D). This happens once."
	@$(PYTHON) -m venv $(@D)
	@$(@D)/bin/python -m pip install --quiet --disable-pip-version-check --requirement $^
	@touch $@
