// SPDX-License-Identifier: GPL-2.0-only
/*
 * ladder: makes real calls and returns, each once and each at a higher address than the last, so
 * that their true order can be read from their addresses. A rung takes 8 aligned bytes: its call
 * is the first, and its return the last. x86-64 only.
 */
#ifdef __x86_64__
void ladder(void);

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

int main(void)
{
	ladder();
	return 0;
}
#else
int main(void)
{
	return 1;
}
#endif
