# SPDX-License-Identifier: GPL-2.0-only
obj-m := appfp.o
appfp-y := $(patsubst $(src)/%.c,%.o,$(wildcard $(src)/kmod/*.c $(src)/kmod/*/*.c))
ccflags-y := -I$(src)/uapi -I$(src)/kmod
