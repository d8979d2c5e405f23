PROFILE ?= quick
# .venv is made by the PYTHON that you name, or else in the project's version if you have that.
MAKER := $(or $(PYTHON),$(shell command -v python$$(cat .python-version)),python3)
PYTHON ?= python3

# Use the active environment (conda, Binder) if it has the package and the tools; else make .venv.
HAS_PACKAGE := import importlib.metadata as m; [m.version(p) for p in ("wordorder", "jupyter-book", "pytest-xdist")]
ifeq ($(shell $(PYTHON) -c '$(HAS_PACKAGE)' 2>/dev/null && echo yes),yes)
  RUN := $(PYTHON)
else
  RUN := .venv/bin/python
  ENVIRONMENT := .venv/ready
endif

BUILD = $(RUN) -c "from jupyter_book.cli.main import main; main()" build -q -W --keep-going --all
DRAFT := _build/$(PROFILE)
PROSE := _config.yml _toc.yml book/*.md book/*.bib book/*.py book/*.html book/_static book/_templates results/open/*.csv results/open/cost.txt \
	wordorder/experiments/runs/published.csv

.PHONY: book publish html test lint pytest bench verify gpu-check setup

book: $(ENVIRONMENT)  ## Run every notebook and build the book. PARAMETERS="-p NAME VALUE" is passed on.
	$(RUN) -m wordorder run --profile $(PROFILE) $(PARAMETERS)
	tar cf - $(PROSE) | tar xf - -C $(DRAFT)
	$(BUILD) $(DRAFT) > /dev/null
	@echo "The book is at $(DRAFT)/_build/html/index.html"

publish: $(ENVIRONMENT)  ## Copy what the pages use into the record, and redraw them. NOTEBOOKS="table1" does only those.
	$(RUN) -m wordorder.experiments.book.publish $(NOTEBOOKS)

html: $(ENVIRONMENT)  ## Render the published book from the committed notebooks.
	$(BUILD) . > /dev/null
	@echo "The book is at _build/html/index.html"

test: $(ENVIRONMENT)  ## Side by side, as the checks of the source use only one core.
	$(MAKE) -j 2 --no-print-directory lint pytest

lint: $(ENVIRONMENT)
	$(RUN) -m ruff check .
	$(RUN) -m ruff format --check .
	$(RUN) -m mypy
	$(RUN) -c "from importlinter.cli import lint_imports_command as main; main()"

pytest: $(ENVIRONMENT)
	OMP_NUM_THREADS=1 $(RUN) -m pytest -n 2 --dist worksteal

bench: $(ENVIRONMENT)  ## Measure, and write book/performance.md. PARTS="ngram large" redoes only those.
	$(RUN) benchmarks/run.py $(PARTS)
	$(RUN) benchmarks/page.py
	$(RUN) book/install_cells.py

verify: $(ENVIRONMENT)  ## Check every published figure. RETRAIN="zgen" trains those models again too.
	$(RUN) -m wordorder.experiments.book.verify $(NOTEBOOKS) --retrain $(RETRAIN)

gpu-check:  ## The GPU tests and benchmarks, installing nothing. DATA=DIR has open-wsj's files.
	PYTHONPATH=. $(if $(wildcard $(RUN)),$(RUN),$(PYTHON)) benchmarks/gpu_check.py $(DATA:%=--data %)

setup: .venv/ready

.venv/ready: pyproject.toml constraints.txt .python-version
	$(MAKER) -m venv --clear .venv
	.venv/bin/python -m pip install -q -c constraints.txt -e ".[book,dev]"
	./compile_packages.sh .venv/bin/python gensim
	./compile_packages.sh .venv/bin/python kenlm \
		|| echo "kenlm did not compile; the checks against it will be skipped."
	touch $@
