# SPDX-License-Identifier: GPL-2.0-only
obj-m := appfp.o
appfp-y := $(patsubst $(src)/%.c,%.o,$(wildcard $(src)/kmod/*/*.c))
ccflags-y := -I$(src)/uapi -I$(src)/kmod -I$(obj)
# Kernels before 5.18 are written in C89, and the module is not.
ccflags-y += $(if $(filter -std=gnu89,$(KBUILD_CFLAGS)),-std=gnu11)

quiet_cmd_have = GEN     $@
cmd_have = for name in $$(sed -n 's/^.ifdef TRY_//p' $<); do \
	! $(CC) $(c_flags) -DTRY_$$name -fsyntax-only -w -x c $< 2>/dev/null || \
	printf '\043define HAVE_%s\n' $$name; done >$@; \
	for name in $$(sed -n 's/^MAYBE_EXPORTED(\(.*\))/\1/p' $<); do \
	[ ! -s $(objtree)/Module.symvers ] || grep -qw $$name $(objtree)/Module.symvers || \
	printf '\043define UNEXPORTED_%s\n' $$name; done >>$@

targets += have.h
$(obj)/have.h: $(src)/kmod/base/features.h $(objtree)/include/generated/utsrelease.h FORCE
	$(call if_changed,have)

$(addprefix $(obj)/,$(appfp-y)): | $(obj)/have.h
