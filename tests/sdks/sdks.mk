# The SDKs' own tools. The Rust SDK and the client commands are tested in tests/e2e.
DOTNET_ENV := $(TOOLS)/dotnet/.installed
DOTNET_BUILD := $(TOOLS)/dotnet-build
DOTNET := DOTNET_CLI_HOME=$(DOTNET_BUILD) DOTNET_CLI_TELEMETRY_OPTOUT=1 DOTNET_NOLOGO=1 \
  DOTNET_CLI_WORKLOAD_UPDATE_NOTIFY_DISABLE=1 DOTNET_GENERATE_ASPNET_CERTIFICATE=false \
  $(TOOLS)/dotnet/lib/dotnet/dotnet
TYPESCRIPT := tests/sdks/typescript
TYPESCRIPT_ENV := $(TYPESCRIPT)/node_modules/.package-lock.json

.PHONY: openapi lint-dotnet test-clients test-sdks
LINTS += lint-dotnet
TESTS += test-clients
HEAVY_TESTS += test-sdks

openapi: binaries ## Write docs/openapi.json again from the routes
	UPDATE_OPENAPI=1 cargo test --locked --workspace --test e2e openapi::

$(DOTNET_ENV): infra/tools/dotnet.list
	rm -rf $(@D)
	micromamba create --quiet --yes --prefix $(@D) --channel conda-forge $(shell cat $<)
	touch $@

$(TYPESCRIPT_ENV): $(TYPESCRIPT)/package-lock.json
	npm ci --prefix $(TYPESCRIPT) --ignore-scripts --no-audit --no-fund

# The compiler runs the analyzers and checks the formatting. Its one package source is an empty
# folder, so a NuGet dependency cannot creep in.
define dotnet_build
	mkdir -p $(DOTNET_BUILD)/no-packages
	$(DOTNET) build $(1) --disable-build-servers --artifacts-path $(DOTNET_BUILD) \
	  --source $(DOTNET_BUILD)/no-packages -p:TreatWarningsAsErrors=true -p:EnforceCodeStyleInBuild=true
endef

lint-dotnet: $(DOTNET_ENV)
	$(call dotnet_build,tests/sdks/dotnet)

test-clients: binaries $(PYTHON_ENV)
	$(PYTHON) -m pytest tests/sdks -m 'not heavy'

test-sdks: binaries lint-dotnet $(PYTHON_ENV) $(TYPESCRIPT_ENV) $(TOOLS)/openapi-python-client/.installed ## Test the C# SDK and generated clients
	$(PYTHON) -m pytest tests/sdks -m heavy
