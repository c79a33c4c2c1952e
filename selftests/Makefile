# SPDX-License-Identifier: GPL-2.0-only
# kselftest's usual targets. Their rules are in build.mk, which the top Makefile includes.
all run_tests install:
	@$(MAKE) --no-print-directory -C .. selftests-$@ \
		$(if $(INSTALL_PATH),INSTALL_PATH=$(abspath $(INSTALL_PATH)))

.PHONY: all run_tests install
