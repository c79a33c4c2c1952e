# SPDX-License-Identifier: GPL-2.0-only
# Building and running the tests. Paths are from the top of the tree.
SCRIPTS := selftests/scripts
GUESTS ?= 6.1 6.12 arm64 intel icelake sapphirerapids alderlake zen4

# The kselftest headers and checkpatch, which Debian ships only in the kernel's source.
LINUX := .build/linux
# Empty files in the place of the headers that only the kernel has, for the test of the ring.
STUBS := .build/stubs
SELFTEST_CFLAGS := -isystem $(LINUX)/tools/testing/selftests -Iselftests/vm/model -pthread \
	-idirafter $(STUBS)

programs = $(patsubst %.c,$(O)/%,$(wildcard $(1)))
chosen = $(if $(TESTS),$(filter $(addprefix %/,$(TESTS)),$(1)),$(1))
# Programs that are named together with guests run there, whichever guests their sources name.
EVERYWHERE ?= $(and $(TESTS),$(filter-out file,$(origin GUESTS)))
test = TESTS='$(TESTS)' EVERYWHERE='$(EVERYWHERE)' $(SCRIPTS)/test $(1)

UNIT_PROGRAMS := $(call programs,$(filter-out selftests/unit/support/%, \
	$(wildcard selftests/unit/*.c selftests/unit/*/*.c)))
MODULE_PROGRAMS := $(call programs,selftests/module/*.c)
WORKLOADS := $(call programs,selftests/workloads/*.c selftests/bench/*.c selftests/vm/model/drive.c)
CHECK_HARDWARE := $(O)/selftests/hardware/check-hardware
SIMULATIONS := $(call programs,selftests/bench/simulated/*.c)
UNIT_TESTS := $(call chosen,$(UNIT_PROGRAMS))
MODULE_TESTS := $(call chosen,$(MODULE_PROGRAMS))
BENCHMARKS = $(or $(BENCH:%=selftests/bench/%.sh), \
	$(sort $(shell find selftests/bench -maxdepth 1 -name '*.sh' -executable)))

$(LINUX):
	@mkdir -p $(@D)
	dir=$$($(SCRIPTS)/linux-files) && ln -sfn "$$dir" $@

$(STUBS): $(filter-out %/relief.c %/relief.h,$(wildcard kmod/stream/*)) kmod/base/param.h
	@sed -nE 's,^#include <((linux|asm)/.*)>,$@/\1,p' $^ | xargs -n1 install -D -m 644 /dev/null
	@touch $@

$(O)/selftests/unit/ring.o .build/lint/selftests/unit/ring.c.gcc: | $(STUBS)
$(O)/selftests/unit/ring.o .build/lint/selftests/unit/ring.c.gcc: TOOLS_CFLAGS += -Ikmod
$(O)/selftests/%.o: TOOLS_CFLAGS += $(SELFTEST_CFLAGS)
$(call objects,selftests/module/*.c): | $(LINUX)

$(UNIT_PROGRAMS) $(SIMULATIONS): %: %.o $(call objects,selftests/unit/support/*.c) $(LIBRARY)
	$(link) -pthread

$(MODULE_PROGRAMS) $(CHECK_HARDWARE): %: %.o $(call objects,selftests/module/support/*.c) $(LIBRARY)
	$(link) -pthread

$(WORKLOADS): %: %.o
	$(CC) $(CFLAGS) $(LDFLAGS) -o $@ $< -pthread -Wl,--as-needed -lm

INTERNING := $(call objects,selftests/fuzz/interning.c)
$(BIN)/appfp-read: $(if $(findstring -fsanitize=address,$(CFLAGS)),$(INTERNING))

# Only selftests/fuzz/run builds these, with clang and its own O.
FUZZ_SUPPORT := $(INTERNING) $(call objects,selftests/fuzz/mutate.c)
FUZZERS := $(filter-out $(FUZZ_SUPPORT:.o=),$(call programs,selftests/fuzz/*.c))
$(O)/selftests/fuzz/events: $(O)/selftests/unit/support/fake_sources.o
$(O)/selftests/fuzz/reader: $(READER:%/read/main.o=%/read/renamed.o)
$(FUZZERS): %: %.o $(FUZZ_SUPPORT) $(LIBRARY)
	$(CC) $(CFLAGS) $(LDFLAGS) -fsanitize=fuzzer -o $@ $(filter %.o,$^) $(LIBRARY) $(TOOLS_LIBS)

$(O)/tools/read/renamed.o: $(O)/tools/read/main.o
	objcopy --redefine-sym main=reader_main $< $@

selftests-all: $(PROGRAMS) $(WORKLOADS) $(CHECK_HARDWARE) $(MODULE_TESTS)

selftests-install: selftests-all
	$(if $(INSTALL_PATH),,$(error name a directory with INSTALL_PATH=))
	install -d $(INSTALL_PATH)/bin $(INSTALL_PATH)/tests
	install $(PROGRAMS) $(WORKLOADS) $(CHECK_HARDWARE) $(SCRIPTS)/run-tap $(INSTALL_PATH)/bin
	$(if $(MODULE_TESTS),install $(MODULE_TESTS) $(INSTALL_PATH)/tests)

selftests-run_tests:
	$(if $(wildcard /sys/module/appfp),,$(error the module is not loaded: run "insmod appfp.ko"))
	@$(call test,here)

unit-programs: $(PROGRAMS) $(UNIT_TESTS)

test:
	@$(call test,unit $(GUESTS))

test-unit:
	@$(call test,unit)

test-guests:
	@$(call test,$(GUESTS))

# The one target that loads the module into the running kernel.
check-hardware: module
	@$(MAKE) -s TESTS=none INSTALL_PATH=$(O)/hardware selftests-install
	@PATH="$(abspath $(O))/hardware/bin:$$PATH" selftests/hardware/run $(KO) check-hardware

fuzz:
	@selftests/fuzz/run $(FUZZ)

test-install:
	@selftests/install/run

stress:
	@selftests/stress/run $(if $(filter file,$(origin GUESTS)),intel-kasan 6.1 6.12 arm64,$(GUESTS))

demo:
	@selftests/demo/run

bench-match: $(PROGRAMS)
	$(if $(DATA),,$(error name a folder of PROGRAM/CLOCK-runN.csv with DATA=))
	@$(SCRIPTS)/packages unit
	@PATH="$(abspath $(BIN)):$$PATH" selftests/bench/match/measure.py hardware '$(DATA)'

bench-bottlenecks: $(PROGRAMS)
	$(if $(DATA),,$(error name a folder of TRUTH.tsv and PROGRAM/CONDITION-runN.csv with DATA=))
	@$(SCRIPTS)/packages unit
	@PATH="$(abspath $(BIN)):$$PATH" selftests/bench/bottlenecks/score.py '$(DATA)'

bench:
	@status=0; for script in $(BENCHMARKS); do \
		echo "== $$script"; $$script || status=1; done; exit $$status

.PHONY: selftests-all selftests-install selftests-run_tests
.PHONY: bench-bottlenecks check-hardware
.PHONY: unit-programs test test-unit test-guests test-install fuzz stress demo bench bench-match
