# SPDX-License-Identifier: GPL-2.0-only
KDIR ?= /lib/modules/$(shell uname -r)/build

all: module tools

module:
	$(MAKE) -C $(KDIR) M=$(CURDIR) modules

include tools/build.mk

clean:
	rm -rf $(O) $(PROGRAMS)

.PHONY: all module clean
