# Checks of the stacks and of what is released.
CONDA_BIN := $(TOOLS)/conda/bin
CONDA_ENV := $(TOOLS)/conda/.installed

.PHONY: lint-stacks test-stack test-template test-release test-policies
LINTS += lint-stacks
TESTS += test-stack
HEAVY_TESTS += test-policies
MEANWHILE += $(if $(filter test-all,$(MAKECMDGOALS)),test-release)

$(CONDA_ENV): infra/tools/conda.list
	rm -rf $(@D)
	micromamba create --quiet --yes --prefix $(@D) --channel conda-forge $(shell cat $<)
	touch $@

lint-stacks: $(CONDA_ENV) $(PYTHON_ENV)
	$(PYTHON_BIN)/cfn-lint infra/template.yaml
	TF_CLI_CONFIG_FILE=/dev/null $(CONDA_BIN)/tofu fmt -check -diff infra/terraform
	$(CONDA_BIN)/tflint --chdir infra/terraform

test-stack: binaries $(PYTHON_ENV) ## Deploy the template into an emulator, and use it
	$(MAKE) --no-print-directory --jobs --output-sync test-template $(MEANWHILE)

test-template:
	$(PYTHON_BIN)/cfn-lint infra/template.yaml
	$(PYTHON) -m pytest tests/stack -m 'not heavy'

# Unoptimised, which takes half the time, unless told CARGO_PROFILE=release.
test-release: CARGO_PROFILE := dev
test-release: dist $(PYTHON_ENV) $(SAM_ENV) $(CONDA_ENV) ## Install and deploy in each documented way
	RINGBACK_ARCHIVE=$(CURDIR)/$(DIST).tar.gz MAKEFLAGS=CARGO_PROFILE=$(CARGO_PROFILE) \
	  $(PYTHON) -m pytest tests/stack -m heavy

# `cargo deny check advisories` is left out: its verdict changes without a commit.
test-policies: $(CONDA_ENV) $(TOOLS)/checkov/.installed
	$(CONDA_BIN)/cargo-deny --locked check --config infra/deny.toml bans licenses sources
	$(TOOLS)/checkov/bin/checkov --config-file infra/checkov.yaml
