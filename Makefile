# `make help` lists the targets. Tools are pinned, and installed under .tools/ on first use.
TOOLS := $(CURDIR)/.tools
TARGET_DIR := $(or $(CARGO_TARGET_DIR),$(CURDIR)/target)
export RINGBACK_BIN ?= $(TARGET_DIR)/debug/ringback
# Tests must never ask an instance's metadata service. A deploy may need it for its credentials.
ifeq ($(filter deploy check-deploy,$(MAKECMDGOALS)),)
export AWS_EC2_METADATA_DISABLED := true
endif

.DEFAULT_GOAL := help
.DELETE_ON_ERROR:
.PHONY: help run binaries lint lint-rust test test-rust test-all

# Each included file adds its targets to these lists.
LINTS := lint-rust
TESTS := test-rust
HEAVY_TESTS :=
# The tests of the stacks mostly wait for real minutes to pass, so `test-stack` runs these beside them.
MEANWHILE :=
include $(wildcard infra/*.mk tests/*/*.mk)

help:
	@grep -hE '^[a-z-]+:.*## ' $(MAKEFILE_LIST) | sed -E 's/:.*## /\t/' | sort | expand -t 16

run: ## Start the service and a receiver, and print a curl line to try
	cargo run --locked -p ringback -- dev --demo

binaries:
	cargo build --locked --workspace --all-targets

lint: $(LINTS) ## Check formatting, lints and types

lint-rust:
	cargo fmt --all --check
	cargo clippy --locked --workspace --all-targets -- -D warnings

test: $(TESTS) ## Run the tests that need only Rust, a C compiler, make and Python

test-rust: binaries
	cargo test --locked --workspace

test-all: test $(HEAVY_TESTS) ## Run every test
