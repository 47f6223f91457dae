# This builds the last release's functions from git, so it is too slow for `make test-all`.
LAST_RELEASE := a0f594776f4e8fd23db4f31a20666a7f66e826b7
LAST_RELEASE_DIR := $(TOOLS)/releases/$(LAST_RELEASE)

.PHONY: test-upgrade

$(LAST_RELEASE_DIR)/.built:
	mkdir -p $(@D)
	git archive $(LAST_RELEASE) | tar -xf - -C $(@D)
	cd $(@D) && cargo build --locked --target-dir target $(FUNCTIONS:%=-p %)
	touch $@

test-upgrade: binaries $(LAST_RELEASE_DIR)/.built $(PYTHON_ENV) $(SAM_ENV) $(CONDA_ENV) ## Update a stack of the last release that has waiting work
	RINGBACK_LAST_RELEASE=$(LAST_RELEASE_DIR) $(PYTHON) -m pytest tests/upgrade
