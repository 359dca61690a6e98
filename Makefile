# A thin front to CMake. `make help` lists the targets.
BUILD ?= build
OUT ?= reports/out
PREFIX ?= /usr/local
JOBS ?= $(shell getconf _NPROCESSORS_ONLN)
# AUTO_INSTALL=0 prints the missing packages instead of installing them.
export AUTO_INSTALL
MAKEFLAGS += --no-print-directory

POOLBENCH = $(BUILD)/poolbench
# $(call configure,FOLDER,OPTIONS) and $(call build_and_test,FOLDER,OPTIONS)
configure = cmake -S . -B "$(1)" --log-level=WARNING $(2) $(CMAKE_FLAGS)
build_and_test = $(call configure,$(1),-DPOOLBENCH_TESTS=ON $(2)) && \
	cmake --build "$(1)" -j $(JOBS) && \
	ctest --test-dir "$(1)" -j $(JOBS) --output-on-failure --no-tests=error
PLAIN = -DPOOLBENCH_PLAIN_BUILD="$$(realpath "$(BUILD)")"
ASAN = -DPOOLBENCH_SANITIZE=address,undefined $(PLAIN)
TSAN = -DPOOLBENCH_SANITIZE=thread $(PLAIN)

.PHONY: all bench bench-recording bench-peers compare-allocators tune test test-asan test-tsan lint format clean help
.PHONY: bench-dotnet bench-check bench-games soak test-benchmarks test-cross test-bare install package amalgamate

all: ## build poolbench and libgamepool.a
	@scripts/setup.sh build
	@$(call configure,$(BUILD))
	@cmake --build "$(BUILD)" -j $(JOBS) --target poolbench

bench: all ## measure the pools against malloc and write the reports
	@scripts/setup.sh allocators
	@"$(POOLBENCH)" micro --out "$(OUT)" >/dev/null
	@"$(POOLBENCH)" run --out "$(OUT)"

bench-peers: ## time gamepool beside other pools and mallocs (ROWS="stack ecs" chooses rows)
	@scripts/setup.sh build allocators peers
	@$(call configure,$(BUILD)) >&2
	@cmake --build "$(BUILD)" -j $(JOBS) --target poolbench-peers >&2
	@"$(BUILD)/poolbench-peers" $(ROWS)

bench-check: all ## count check's verdicts on 500 generated games, unchanged and with a planted rise
	@cmake --build "$(BUILD)" -j $(JOBS) --target poolbench-pairs >&2
	@"$(BUILD)/poolbench-pairs" 500 2>"$(BUILD)/pairs.log"

bench-recording: all ## time the recorder beside heaptrack, and check its shares against perf's and its advice
	@scripts/setup.sh recording
	@scripts/record-overhead.sh "$(POOLBENCH)"
	@echo
	@scripts/record-shares.sh "$(POOLBENCH)"
	@echo
	@scripts/record-example.sh "$(POOLBENCH)"
	@echo
	@scripts/hitches.sh "$(POOLBENCH)"

bench-dotnet: all ## with .NET on the PATH: the cost and accuracy of recording C# games, and the example's race
	@scripts/bench-dotnet.sh "$(POOLBENCH)" $(PARTS)

bench-games: all ## race gamepool_malloc against the best other malloc in eight real programs (GAMES="lua godot" chooses)
	@scripts/setup.sh allocators games
	@scripts/bench-games.sh "$(POOLBENCH)" "$(OUT)/games" $(GAMES)

compare-allocators: all ## run the built-in scenarios as whole processes under each malloc
	@scripts/setup.sh allocators
	"$(POOLBENCH)" allocators --out "$(OUT)"

tune: all ## write tuning tables for the built-in genres
	@scripts/setup.sh allocators
	"$(POOLBENCH)" tune --seeds 5 --validate-seeds 1 --out "$(OUT)"

soak: all ## two hours of game time on each pool, to show that memory stays flat
	@"$(POOLBENCH)" soak

test: ## build and run the tests
	@scripts/setup.sh build allocators test
	@$(call build_and_test,$(BUILD))

test-asan: all ## the tests under AddressSanitizer and UndefinedBehaviorSanitizer
	@scripts/setup.sh build allocators test
	@$(call build_and_test,$(BUILD)-asan,$(ASAN))

test-tsan: all ## the tests that start threads, under ThreadSanitizer
	@scripts/setup.sh build allocators test
	@$(call build_and_test,$(BUILD)-tsan,$(TSAN))

test-benchmarks: all ## check that the peer benchmarks, the fuzzers and the soak build and run
	@$(MAKE) bench-peers ROWS="--rounds 1 stack-pair"
	@FUZZ_SECONDS=1 FUZZ_OPTIMISATION=-O0 $(MAKE) fuzz
	"$(POOLBENCH)" soak --minutes 18

test-cross: ## the library's tests on Windows (Wine) and aarch64 (qemu); PLATFORMS chooses
	@scripts/setup.sh cross
	@scripts/test-cross.sh "$(BUILD)-cross" $(PLATFORMS)

test-bare: ## `make bench` and `make test` in a bare Debian; RELEASE=trixie names it
	@scripts/setup.sh bare
	@JOBS=$(JOBS) scripts/test-bare.sh "$(BARE)" "$(RELEASE)" $(RUN)
BARE ?= /var/tmp/poolbench-bare

install: all ## install poolbench and gamepool under PREFIX
	@cmake --install "$(BUILD)" --prefix "$(patsubst ~/%,$(HOME)/%,$(PREFIX))"

package: ## make a .deb and a tarball in the build folder
	@scripts/setup.sh package
	@$(MAKE) all
	@cd "$(BUILD)" && cpack

amalgamate: ## write the library as gamepool.h and gamepool.c, with gamepool.hpp for C++
	@scripts/amalgamate.sh "$(BUILD)/amalgamated"

fuzz: ## fuzz each file reader, and the analysis, for FUZZ_SECONDS (300); FUZZ_TARGETS=pbt picks some
	@scripts/setup.sh build fuzz
	@scripts/fuzz.sh "$(BUILD)-fuzz" $(FUZZ_TARGETS)

bench-loading: all ## time loading an event log beside awk, at 1 and 10 million events
	@scripts/setup.sh loading
	@scripts/bench-loading.sh "$(POOLBENCH)"

bench-pages: all ## time the profile.html of an hour's recording in Chromium
	@scripts/setup.sh pages
	@scripts/bench-pages.sh "$(POOLBENCH)"

.PHONY: fuzz bench-loading bench-pages

lint: strict-build ## the linters of C, C++, shell, JavaScript and CSS, and the strict warnings as errors
	@scripts/lint.sh "$(LINT_BUILD)"

LINT_BUILD ?= $(BUILD)-lint
.PHONY: strict-build
strict-build:
	@scripts/setup.sh build test lint
	@$(call configure,$(LINT_BUILD),-DPOOLBENCH_TESTS=ON -DPOOLBENCH_STRICT=ON)
	@cmake --build "$(LINT_BUILD)" -j $(JOBS) --target poolbench

format: ## apply clang-format to all code
	@scripts/setup.sh lint
	@git ls-files -z -co --exclude-standard '*.c' '*.h' '*.cpp' '*.hpp' | xargs -0 clang-format -i

clean: ## remove the build folders
	rm -rf "$(BUILD)" "$(BUILD)"-*

help: ## list the targets
	@awk -F ':.*## ' '/^[a-z-]+:.*## / { printf "  %-20s %s\n", $$1, $$2 }' Makefile
