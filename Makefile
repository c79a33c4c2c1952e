# SPDX-License-Identifier: GPL-2.0-only
KDIR ?= /lib/modules/$(shell uname -r)/build
KO := appfp.ko
OBJECTS := modules

all: module tools

include tools/build.mk
include tools/install.mk
include selftests/build.mk
include selftests/lint.mk

# kbuild puts objects beside their sources, so each kernel gets its own tree of links to them.
MODULE_SOURCES := Kbuild $(wildcard uapi/*/*.h kmod/*/*.[ch])
MODULE_DIR := .build/module/$(firstword $(shell echo $(realpath $(KDIR)) | cksum))
NO_HEADERS = no kernel headers in $(KDIR): install them (on Debian, linux-headers-$(shell \
	uname -r)), name others with KDIR=, or run "make tools" for the programs alone

module: module-objects
	install -C -m 644 $(MODULE_DIR)/appfp.ko $(KO)

module-objects:
	$(if $(wildcard $(KDIR)/Makefile),,$(error $(NO_HEADERS)))
	@mkdir -p $(addprefix $(MODULE_DIR)/,$(sort $(dir $(MODULE_SOURCES))))
	@find $(MODULE_DIR) -xtype l -delete
	@for f in $(MODULE_SOURCES); do \
		[ $$f -ef $(MODULE_DIR)/$$f ] || ln -sfr $$f $(MODULE_DIR)/$$f; done
	$(MAKE) -C $(KDIR) O= M=$(abspath $(MODULE_DIR)) $(OBJECTS)

clean:
	rm -rf .build $(PROGRAMS) appfp.ko

.PHONY: all module module-objects clean
.DELETE_ON_ERROR:
