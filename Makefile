PYTHON ?= python3
BIN := .venv/bin
INSTALLED := .venv/.installed
SEAWEEDFS := .venv/seaweedfs
POSTGRES := .venv/postgres
APT_INSTALL := [ "$$(id -u)" = 0 ] && grep -qsx ID=debian /etc/os-release && apt-get -qq update \
	&& DEBIAN_FRONTEND=noninteractive apt-get -qq install --no-install-recommends

.PHONY: browser postgres install demo docs examples test test-slow lint bench timings pins

install: $(INSTALLED)

$(INSTALLED): pyproject.toml constraints.txt
	$(PYTHON) -m venv .venv
	$(BIN)/pip install --quiet --constraint constraints.txt --editable '.[dev]'
	$(BIN)/python -m compileall -q analysis pipeline tasks
	touch $@

# A real S3 server for the tests. Without micromamba they are skipped, except in CI.
$(SEAWEEDFS): | $(INSTALLED)
	if command -v micromamba >/dev/null; then \
		micromamba create --yes --quiet --prefix $(abspath $@) --channel conda-forge seaweedfs=4.18; \
	fi

# Tests that lack one of the next two are skipped likewise. Debian's PostgreSQL comes first because
# root must run it as another user, who may be barred from this folder.
postgres: install
	-command -v initdb >/dev/null || [ -n "$(wildcard /usr/lib/postgresql/*/bin/initdb $(POSTGRES))" ] \
		|| { $(APT_INSTALL) postgresql; } \
		|| micromamba create --yes --quiet --prefix $(abspath $(POSTGRES)) --channel conda-forge postgresql=18

browser: install
	-command -v chromium >/dev/null || { $(APT_INSTALL) chromium; } || $(BIN)/playwright install chromium

demo: install
	$(BIN)/perfectplay run experiment=well_known

# The manual's tables and figures, from sweeps that `results` keeps. `ONLY=setups` picks one.
docs: install
	$(BIN)/python docs/results.py $(ONLY)

examples: install
	$(BIN)/python tests/docs/examples.py

lint: install
	$(BIN)/ruff check
	$(BIN)/ruff format --check
	$(BIN)/pyright

test: lint browser postgres $(SEAWEEDFS)
	$(BIN)/pytest --numprocesses 2 --dist loadfile

test-slow: browser postgres $(SEAWEEDFS)
	$(BIN)/pytest --numprocesses 2 --dist loadgroup -m slow

# `make bench ONLY=mafia` runs the benchmarks whose name holds that word.
bench: install
	command -v nauty-genbg >/dev/null || { $(APT_INSTALL) nauty; } || { echo Install nauty.; false; }
	$(BIN)/python tests/benchmarks/run.py $(ONLY)

# Every feature, small and large, cold and warm, by the command and from Python.
timings: install
	$(BIN)/python tests/benchmarks/bench_features.py $(ONLY)

pins:
	uv pip compile pyproject.toml --extra dev --universal --python-version 3.11 \
		--no-header --no-annotate --output-file constraints.txt
