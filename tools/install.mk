# SPDX-License-Identifier: GPL-2.0-only
# Installing and packaging. Nothing here writes to .build but "make deb" and what "make" writes, so
# that "make; sudo make install" leaves no file of root's in the checkout.
PREFIX ?= /usr/local
BINDIR ?= $(PREFIX)/bin
INCLUDEDIR ?= $(PREFIX)/include
MANDIR ?= $(PREFIX)/share/man
DOCDIR ?= $(PREFIX)/share/doc/appfp
COMPLETIONDIR ?= $(PREFIX)/share/bash-completion/completions
UNITDIR ?= $(PREFIX)/lib/systemd/system
RST2MAN ?= rst2man
DEPMOD ?= /sbin/depmod
INSTALL_MOD_STRIP ?= 1

VERSION = $(shell sed -n 's/.*APPFP_VERSION "\(.*\)"/\1/p' uapi/appfp/version.h)
# Debian's include/config/kernel.release is not what "uname -r" says.
RELEASE = $(shell sed -n 's/.*UTS_RELEASE "\(.*\)"/\1/p' $(KDIR)/include/generated/utsrelease.h)
HEADERS := $(wildcard uapi/appfp/*.h)
MANUAL := $(wildcard Documentation/*.rst Documentation/*.png)
PAGES := $(basename $(notdir $(wildcard Documentation/man/*.rst)))
UNIT = "$(DESTDIR)$(UNITDIR)/appfp-watch.service"
DKMS_DIR = $(DESTDIR)/usr/src/appfp-$(VERSION)
DEB_DIR = .build/deb/appfp-$(VERSION)
NO_RST2MAN = the man pages need $(RST2MAN): install it (on Debian, python3-docutils)

# $(call installed,DIR,FILES)
installed = $(foreach file,$(notdir $(2)),"$(DESTDIR)$(1)/$(file)")
section = $(MANDIR)/man$(subst .,,$(suffix $(1)))
page = $(call installed,$(call section,$(1)),$(1))
prune = for dir in $(1); do [ ! -d "$$dir" ] || rmdir --ignore-fail-on-non-empty "$$dir"; done

define install_page
	install -d "$(DESTDIR)$(call section,$(1))"
	$(RST2MAN) --strict Documentation/man/$(1).rst $(call page,$(1))
	chmod 644 $(call page,$(1))

endef

install: install-module install-tools

install-tools: tools
	$(if $(shell command -v $(RST2MAN)),,$(error $(NO_RST2MAN)))
	install -D -t "$(DESTDIR)$(BINDIR)" $(PROGRAMS)
	install -D -m 644 -t "$(DESTDIR)$(INCLUDEDIR)/appfp" $(HEADERS)
	install -D -m 644 -t "$(DESTDIR)$(DOCDIR)" $(MANUAL)
	$(foreach name,$(PAGES),$(call install_page,$(name)))
	install -D -m 644 tools/completion.bash "$(DESTDIR)$(COMPLETIONDIR)/appfp"
	ln -sf appfp "$(DESTDIR)$(COMPLETIONDIR)/appfp-read"
	install -D -m 644 tools/appfp-watch.service.in $(UNIT)
	sed -i 's|@BINDIR@|$(BINDIR)|' $(UNIT)

# A distribution's headers come with no System.map, so kbuild would skip depmod, and with no key, so
# it would fail to sign.
install-module: module-objects
	umask 022 && $(MAKE) -C $(KDIR) O= M=$(abspath $(MODULE_DIR)) modules_install DEPMOD=true \
		INSTALL_MOD_PATH=$(abspath $(DESTDIR)) INSTALL_MOD_DIR=updates \
		INSTALL_MOD_STRIP=$(INSTALL_MOD_STRIP) \
		$(if $(wildcard $(KDIR)/certs/signing_key.x509),,CONFIG_MODULE_SIG_ALL=)
	$(if $(DESTDIR),,$(DEPMOD) $(RELEASE))

install-dkms:
	install -d "$(DKMS_DIR)"
	cp -R Kbuild dkms.conf kmod uapi "$(DKMS_DIR)"
	sed -i 's/#MODULE_VERSION#/$(VERSION)/' "$(DKMS_DIR)/dkms.conf"
	chmod -R u=rwX,go=rX "$(DKMS_DIR)"

uninstall: uninstall-module uninstall-tools

uninstall-tools:
	rm -f $(call installed,$(BINDIR),$(PROGRAMS)) $(call installed,$(COMPLETIONDIR),$(PROGRAMS))
	rm -f $(foreach name,$(PAGES),$(call page,$(name))) $(UNIT)
	rm -f $(call installed,$(INCLUDEDIR)/appfp,$(HEADERS)) $(call installed,$(DOCDIR),$(MANUAL))
	$(call prune,"$(DESTDIR)$(INCLUDEDIR)/appfp" "$(DESTDIR)$(DOCDIR)")

# From every kernel, since the one that it was installed for may no longer run, or have headers.
uninstall-module:
	set -e; for file in "$(DESTDIR)"/lib/modules/*/updates/appfp.ko*; do \
		[ -e "$$file" ] || continue; \
		rm "$$file"; \
		$(call prune,"$${file%/*}"); \
		$(if $(DESTDIR),,$(DEPMOD) "$$(basename "$${file%/updates/*}")";) \
	done

# Left without its sources, DKMS could no longer remove what it has built.
uninstall-dkms:
	@[ ! -e "$(DESTDIR)/var/lib/dkms/appfp/$(VERSION)" ] || \
		{ echo 'first run "dkms remove appfp/$(VERSION) --all"' >&2; exit 1; }
	rm -rf "$(DKMS_DIR)"

# A copy is built, and gets its debian/changelog here, so that the version has one source.
deb:
	rm -rf $(dir $(DEB_DIR))
	mkdir -p $(DEB_DIR)
	cp -R *.md Documentation Kbuild Makefile debian dkms.conf kmod selftests tools uapi $(DEB_DIR)
	printf 'appfp (%s) unstable; urgency=medium\n\n  * See CHANGELOG.md.\n\n -- %s  %s\n' \
		$(VERSION) "$$(sed -n 's/^Maintainer: //p' debian/control)" "$$(date -R)" \
		>$(DEB_DIR)/debian/changelog
	cd $(DEB_DIR) && env -u MAKEFLAGS -u MAKELEVEL dpkg-buildpackage --build=binary --no-sign
	@ls $(dir $(DEB_DIR))*.deb

.PHONY: install install-tools install-module install-dkms deb
.PHONY: uninstall uninstall-tools uninstall-module uninstall-dkms
