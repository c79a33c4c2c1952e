# SPDX-License-Identifier: GPL-2.0-only
# Objects go to O and the two programs to BIN.
O ?= .build
BIN ?= .
PKG_CONFIG ?= pkg-config
CFLAGS ?= -O2 -g

PACKAGES := glib-2.0 jansson libnl-genl-3.0 libseccomp libdw libelf libzstd zlib
TOOLS_CFLAGS = -std=gnu11 -D_GNU_SOURCE -Wall -Wextra -Wno-unused-parameter -Wshadow \
	-Wmissing-prototypes -Iuapi -Itools -Itools/lib \
	$(patsubst -I%,-isystem %,$(shell $(PKG_CONFIG) --cflags $(PACKAGES))) \
	$(shell $(PKG_CONFIG) --atleast-version=2.74 glib-2.0 || echo -include util/compat.h)
TOOLS_LIBS = -Wl,--as-needed $(shell $(PKG_CONFIG) --libs $(PACKAGES)) -liberty -lpfm -lm
NO_LIBRARIES = $(PKG_CONFIG) does not find all of $(PACKAGES): on Debian, run \
	"selftests/scripts/packages compiler libraries"

objects = $(patsubst %.c,$(O)/%.o,$(wildcard $(1)))
link = mkdir -p $(@D) && $(CC) $(CFLAGS) $(LDFLAGS) -o $@ $(filter %.o %.a,$^) $(TOOLS_LIBS)
# Rewrites the target only when the text differs, so that what depends on it follows the text.
remember = mkdir -p $(@D) && echo '$(subst ','\'',$(1))' >$@.new && \
	if cmp -s $@.new $@; then rm $@.new; else mv $@.new $@; fi

LIBRARY := $(O)/libappfp.a
READER := $(call objects,tools/read/*.c tools/read/*/*.c tools/read/*/*/*.c tools/common/*.c)
PROGRAMS := $(BIN)/appfp $(BIN)/appfp-read

tools: $(PROGRAMS)

$(BIN)/appfp: $(call objects,tools/appfp/*.c tools/appfp/*/*.c tools/common/*.c) $(LIBRARY)
	$(link)

$(BIN)/appfp-read: $(READER) $(LIBRARY)
	$(link)

# The assembler takes these in, and the compiler does not list them.
$(O)/tools/read/output/page.o: $(wildcard tools/read/output/page/*)

$(LIBRARY): $(call objects,tools/lib/*/*.c tools/lib/*/*/*.c) $(O)/sources
	rm -f $@
	$(AR) rcs $@ $(filter %.o,$^)

$(O)/%.o: %.c $(O)/flags tools/build.mk
	@mkdir -p $(@D)
	$(CC) $(TOOLS_CFLAGS) $(CPPFLAGS) $(CFLAGS) -MMD -MP -c -o $@ $<

$(O)/flags: FORCE
	$(if $(shell $(PKG_CONFIG) --exists $(PACKAGES) 2>&- && echo y),,$(error $(NO_LIBRARIES)))
	@$(call remember,$(CC) $(CPPFLAGS) $(CFLAGS) $(LDFLAGS))

# Relinks when a source file goes away.
$(O)/sources: FORCE
	@$(call remember,$(sort $(wildcard tools/*/*.c tools/*/*/*.c tools/*/*/*/*.c \
		selftests/*/support/*.c)))

-include $(shell find $(O)/tools $(O)/selftests -name '*.d' 2>/dev/null)

.PHONY: tools FORCE
