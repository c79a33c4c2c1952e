# SPDX-License-Identifier: GPL-2.0-only
# make lint [FILES='...']. Each check of each file leaves a stamp, so only what changed is checked.
LINT := .build/lint

# Only the make that "make lint" starts needs the rules, and the search for files that they cost.
lint:
	@$(SCRIPTS)/packages compiler libraries lint
	@$(MAKE) -s -k -Otarget $(if $(findstring -j,$(MAKEFLAGS)),,-j$$(nproc)) lint-files

.PHONY: lint lint-files lint-module lint-layers

ifeq ($(MAKECMDGOALS),lint-files)
FILES ?= $(wildcard .ci Documentation Kbuild Makefile *.md debian dkms.conf kmod selftests tools \
	uapi)
LINTED := $(patsubst $(CURDIR)/%,%,$(abspath \
	$(shell find $(FILES) -name __pycache__ -prune -o -type f -print)))
$(if $(filter 0,$(.SHELLSTATUS)),,$(error FILES names something that does not exist))

C_FILES := $(filter %.c %.h,$(LINTED))
SHELL_FILES := $(shell grep -lE '^\#(!.*[/ ](ba)?sh$$| shellcheck shell=)' /dev/null $(LINTED))
TEXT_FILES := $(sort $(C_FILES) $(SHELL_FILES) \
	$(filter %.awk %.css %.js %.mk %.py %.rst %Kbuild %Makefile debian/rules,$(LINTED)))
MODULE_FILES := $(filter kmod/%.c,$(LINTED))
stamps = $(patsubst %,$(LINT)/%.$(1),$(2))
stamp = mkdir -p $(@D) && touch $@

# These recommend the kernel's own functions and macros, which user space does not have.
USER_IGNORES := CONSIDER_KSTRTO,PREFER_DEFINED_ATTRIBUTE_MACRO,PREFER_FALLTHROUGH,SSCANF_TO_KSTRTO
USER_IGNORES := $(USER_IGNORES),STRCPY,STRLCPY,STRNCPY,ARRAY_SIZE
# User space needs volatile for signal handlers, and for work that must not be optimised away.
USER_IGNORES := $(USER_IGNORES),VOLATILE
# It takes g_autoptr(T) and g_autofree declarations for statements.
USER_IGNORES := $(USER_IGNORES),LINE_SPACING
# These two dispute clang-format's indentation of continued lines, which is checked instead.
IGNORES := LEADING_SPACE,SUSPECT_CODE_INDENT
# Outside C, these take "mount -t proc proc" and a makefile's own name for mistakes.
TEXT_IGNORES := EMBEDDED_FILENAME,REPEATED_WORD
KERNEL_FILES := kmod/% uapi/% selftests/vm/model/kernel/% selftests/vm/model/pmumodel.h \
	selftests/vm/stale_int3.c selftests/stress/%.c
USER_OPTIONS := --ignore $(USER_IGNORES) --typedefsfile selftests/typedefs.checkpatch

lint-files: $(call stamps,format,$(C_FILES)) $(call stamps,checkpatch,$(TEXT_FILES)) \
	$(call stamps,shellcheck,$(SHELL_FILES)) $(call stamps,rst,$(filter %.rst,$(LINTED))) \
	$(call stamps,flake8,$(filter %.py,$(LINTED))) $(if $(filter %.py,$(LINTED)),$(LINT)/mypy) \
	$(call stamps,eslint,$(filter %.js,$(LINTED))) $(if $(C_FILES),lint-layers) \
	$(call stamps,tidy,$(filter tools/%.c,$(LINTED))) $(if $(MODULE_FILES),lint-module) \
	$(call stamps,gcc,$(filter-out $(KERNEL_FILES),$(filter %.c,$(LINTED))))

lint-layers:
	$(SCRIPTS)/check-layers

$(LINT)/%.format: % .clang-format
	clang-format --dry-run -Werror --ferror-limit=1 $<
	$(stamp)

# Version tests are this file's job.
# Its macros take what any kernel needs, and some stand for lists of parameters.
$(LINT)/kmod/base/compat.h.checkpatch $(LINT)/kmod/base/features.h.checkpatch: \
	IGNORES := $(IGNORES),LINUX_VERSION_CODE,CONSTANT_COMPARISON,MACRO_ARG_UNUSED,COMPLEX_MACRO

$(LINT)/%.checkpatch: % selftests/lint.mk selftests/typedefs.checkpatch | $(LINUX)
	perl $(LINUX)/scripts/checkpatch.pl --no-tree --quiet --terse --no-summary --show-types \
		--ignore $(IGNORES) $(if $(filter $(KERNEL_FILES),$<),,$(USER_OPTIONS)) \
		$(if $(filter %.c %.h,$<),,--ignore $(TEXT_IGNORES)) -f $<
	$(stamp)

# Its macros stand for several rows of a table.
$(LINT)/tools/lib/model/calls/constants.c.checkpatch: IGNORES := $(IGNORES),COMPLEX_MACRO

# It stands in for the kernel's own types, barriers and functions.
$(LINT)/selftests/unit/support/kernel.h.checkpatch: \
	IGNORES := $(IGNORES),MACRO_ARG_UNUSED,MEMORY_BARRIER,NEW_TYPEDEFS

$(LINT)/%.shellcheck: % $(SCRIPTS)/lib.sh .shellcheckrc
	shellcheck -f gcc $<
	$(stamp)

$(LINT)/%.rst: %
	rst2html --strict $< /dev/null
	$(stamp)

$(LINT)/%.flake8: %
	/usr/bin/python3 -m flake8 --max-line-length 100 $<
	$(stamp)

$(LINT)/%.eslint: % tools/read/output/page/.eslintrc.js
	NODE_PATH=/usr/share/nodejs eslint --format unix --no-ignore --max-warnings 0 $<
	$(stamp)

# One run for all, since they import each other.
$(LINT)/mypy: $(filter %.py,$(LINTED)) FORCE
	/usr/bin/python3 -m mypy --config-file selftests/mypy.ini --cache-dir $@ $(filter %.py,$^)

# This also lists the headers on which the file's two stamps depend.
$(LINT)/%.gcc: % tools/build.mk | $(LINUX)
	mkdir -p $(@D)
	$(CC) $(TOOLS_CFLAGS) $(SELFTEST_CFLAGS) -O2 -Werror -fsyntax-only -MMD -MP -MF $@.d -MT $@ $<
	$(stamp)

$(LINT)/%.tidy: % $(LINT)/%.gcc .clang-tidy
	$(SCRIPTS)/tidy $< $(TOOLS_CFLAGS)
	$(stamp)

# kbuild checks the files that it recompiles, so it keeps these stamps itself.
lint-module: $(LINT)/module/settings
	kdir=$$(selftests/vm/kernel 6.12) && $(MAKE) module-objects KDIR="$$kdir" \
		MODULE_DIR=$(LINT)/module OBJECTS='$(MODULE_FILES:.c=.o)' \
		W=1 KCFLAGS=-Werror C=1 CHECK=$(CURDIR)/$(SCRIPTS)/check-module

$(LINT)/module/settings: .clang-tidy $(SCRIPTS)/check-module $(SCRIPTS)/tidy
	rm -rf $(@D)
	$(stamp)

-include $(shell find $(LINT) -name '*.gcc.d' 2>/dev/null)
endif
