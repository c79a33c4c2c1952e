// SPDX-License-Identifier: GPL-2.0-only
#include "model.h"
#include "sandbox.h"
#include "shell.h"

#define SET_DEFAULT "echo 1 %s | drive default /dev/stdin"
#define BOOT_RATES "c0=1000 3c=1000 300=1000"

void model_default(const char *rates)
{
	undo(SET_DEFAULT, BOOT_RATES);
	must_run(SET_DEFAULT, rates);
}
