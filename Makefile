PYTHON = python3
BIN = .venv/bin

# Which tests to run, by their marks: make test TESTS=slow. Left empty, it means all.
TESTS =

.PHONY: book lab questions test check pdf lint benchmark

book: .venv/kit
	$(BIN)/jupyter-book build -W .

lab: .venv/kit
	$(BIN)/python scripts/my_work.py
	$(BIN)/jupyter lab my-work/explorers.ipynb --ServerApp.root_dir=.

questions: .venv/test
	$(BIN)/python scripts/write_questions.py

test: .venv/test
	$(BIN)/pytest -m "$(TESTS)"

check: lint
	$(BIN)/pytest -m "not slow"

pdf: book .venv/pdf
	$(BIN)/jupyter-book build -W --builder singlehtml .
	$(BIN)/python book/_ext/print_pdf.py

lint: .venv/dev
	$(BIN)/ruff check .
	$(BIN)/ruff format --check .
	$(BIN)/mypy

benchmark: .venv/dev
	$(BIN)/python -m benchmarks

$(BIN)/python:
	$(PYTHON) -m venv .venv

.venv/kit: pyproject.toml requirements.txt | $(BIN)/python
	$(BIN)/python -m pip install -r requirements.txt
	touch $@

.venv/test .venv/pdf .venv/dev: pyproject.toml | $(BIN)/python
	$(BIN)/python -m pip install -e ".[$(@F)]"
	touch $@
