.PHONY: lint-server test-server test-server-tools
LINTS += lint-server
TESTS += test-server
HEAVY_TESTS += test-server-tools

lint-server: $(PYTHON_ENV)
	$(PYTHON_BIN)/hadolint infra/server/Containerfile

test-server: binaries $(PYTHON_ENV) ## Back up and restore, and run the commands of the Containerfile and the unit
	$(PYTHON) -m pytest tests/server -m 'not heavy'

test-server-tools: binaries $(PYTHON_ENV)
	$(PYTHON) -m pytest tests/server -m heavy
