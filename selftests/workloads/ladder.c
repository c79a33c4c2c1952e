// SPDX-License-Identifier: GPL-2.0-only
/*
 * ladder: makes real calls and returns, each once and each at a higher address than the last, so
 * that their true order can be read from their addresses. A rung takes 8 aligned bytes: its call
 * is the first, and its return the last. x86-64 only.
 * ladder model: tells the model of a PMU, which sees no real call, of the first rungs instead.
 */
#ifdef __x86_64__
void ladder(void);

#include <err.h>
#include <fcntl.h>
#include <sys/ioctl.h>
#include "pmumodel.h"

#define RUNG 8
#define MODEL_RUNGS 300

asm(".text\n"
    ".balign 8\n"
    ".type ladder, @function\n"
    "ladder:\n"
    ".rept 20000\n"
    "	call 1f\n"
    "	jmp 2f\n"
    "1:	ret\n"
    "2:\n"
    ".endr\n"
    ".size ladder, . - ladder\n"
    "	ret\n");

static void tell_model(void)
{
	static struct pmumodel_event events[2 * MODEL_RUNGS];
	struct pmumodel_list list = { 2 * MODEL_RUNGS, (unsigned long)events };

	for (int i = 0; i < MODEL_RUNGS; i++) {
		unsigned long rung = (unsigned long)ladder + i * RUNG;

		events[2 * i] = (struct pmumodel_event){ .code = 0x02c4, .ip = rung };
		events[2 * i + 1] = (struct pmumodel_event){ .code = 0x08c4,
							     .ip = rung + RUNG - 1 };
	}
	if (ioctl(open("/dev/pmumodel", O_RDONLY), PMUMODEL_RETIRE, &list))
		err(1, "/dev/pmumodel");
}

int main(int argc, char **argv)
{
	if (argc > 1)
		tell_model();
	else
		ladder();
	return 0;
}
#else
int main(void)
{
	return 1;
}
#endif
