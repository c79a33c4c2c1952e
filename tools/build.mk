# SPDX-License-Identifier: GPL-2.0-only
# Objects go to O and the two programs to BIN.
O ?= .build
BIN ?= .
PKG_CONFIG ?= pkg-config
CFLAGS ?= -O2 -g

PACKAGES := glib-2.0 jansson libnl-genl-3.0 libseccomp libdw libelf
TOOLS_CFLAGS = -std=gnu11 -D_GNU_SOURCE -Wall -Wextra -Wno-unused-parameter -Wshadow \
	-Wmissing-prototypes -Iuapi -Itools/lib \
	$(patsubst -I%,-isystem %,$(shell $(PKG_CONFIG) --cflags $(PACKAGES)))
TOOLS_LIBS = -Wl,--as-needed $(shell $(PKG_CONFIG) --libs $(PACKAGES)) -lm

objects = $(patsubst %.c,$(O)/%.o,$(wildcard $(1)))
link = $(CC) $(CFLAGS) $(LDFLAGS) -o $@ $^ $(TOOLS_LIBS)

LIBRARY := $(O)/libappfp.a
PROGRAMS := $(BIN)/appfp $(BIN)/appfp-read

tools: $(PROGRAMS)

$(BIN)/appfp: $(call objects,tools/appfp/*.c) $(LIBRARY)
	$(link)

$(BIN)/appfp-read: $(call objects,tools/read/*.c) $(LIBRARY)
	$(link)

$(LIBRARY): $(call objects,tools/lib/*/*.c)
	rm -f $@
	$(AR) rcs $@ $^

$(O)/%.o: %.c
	@mkdir -p $(@D)
	$(CC) $(TOOLS_CFLAGS) $(CPPFLAGS) $(CFLAGS) -MMD -MP -c -o $@ $<

-include $(wildcard $(O)/*/*.d $(O)/*/*/*.d $(O)/*/*/*/*.d)

.PHONY: tools
