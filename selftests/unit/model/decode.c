// SPDX-License-Identifier: GPL-2.0-only
#include "model/calls/decode.h"

#include <appfp/call_table.h>
#include <linux/audit.h>
#include <seccomp.h>

static void test_numbers_are_libseccomps(void)
{
	static const guint32 arches[APPFP_ABIS] = { SCMP_ARCH_X86_64, SCMP_ARCH_AARCH64,
						    SCMP_ARCH_X86, SCMP_ARCH_ARM };
	guint known = 0;

	for (guint i = 0; i < G_N_ELEMENTS(appfp_call_rows); i++)
		for (guint abi = 0; abi < APPFP_ABIS; abi++) {
			int number = appfp_call_rows[i].numbers[abi];
			g_autofree char *name =
				number < 0 ? NULL :
					     seccomp_syscall_resolve_num_arch(arches[abi], number);

			if (name)
				g_assert_cmpstr(name, ==, appfp_call_rows[i].name);
			known += name != NULL;
		}
	g_assert_cmpuint(known, >, 3 * G_N_ELEMENTS(appfp_call_rows));
}

static void expect(guint32 abi, const struct appfp_call *call, const char *expected)
{
	struct trace trace = { .native_abi = abi, .compat_abi = abi };
	g_autoptr(GPtrArray) arguments = decode_arguments(&trace, call);
	g_autoptr(GString) text = g_string_new(NULL);

	for (guint i = 0; i < arguments->len; i++)
		g_string_append_printf(text, "%s ", (char *)arguments->pdata[i]);
	decode_append_result(g_string_append(text, "= "), &trace, call);
	g_assert_cmpstr(text->str, ==, expected);
}

#define CALL(...) (&(struct appfp_call){ .head.size = sizeof(struct appfp_call), __VA_ARGS__ })

/* These have no details, like the calls in a trace of 0.1.0. */
static void test_each_abi_has_its_own_constants(void)
{
	expect(AUDIT_ARCH_X86_64, CALL(.number = 257, .arguments = { -100, 16, 040000 }),
	       "AT_FDCWD 0x10 O_RDONLY|O_DIRECT = 0");
	expect(AUDIT_ARCH_AARCH64, CALL(.number = 56, .arguments = { 3, 0, 040101, 0600 }),
	       "3 NULL O_WRONLY|O_CREAT|O_DIRECTORY 0600 = 0");
	expect(AUDIT_ARCH_I386,
	       CALL(.number = APPFP_CALL_COMPAT | 19, .arguments = { 3, 0xffffffff, 2 },
		    .result = -29),
	       "3 -1 SEEK_END = -1 ESPIPE (Illegal seek)");
	expect(AUDIT_ARCH_ARM, CALL(.number = APPFP_CALL_COMPAT | 180, .arguments = { 3, 16, 1 }),
	       "3 0x10 1 ... = 0");
	expect(AUDIT_ARCH_X86_64, CALL(.number = 999, .arguments = { 1, 1 << 20 }, .result = -512),
	       "1 0x100000 0 0 0 0 = ? ERESTARTSYS (Interrupted by a signal)");
}

/* Whatever a record holds, each row reads only within it, and gives clean text. */
static void test_absurd_details(void)
{
	struct trace trace = { .native_abi = AUDIT_ARCH_X86_64 };

	for (guint round = 0; round < 50 * G_N_ELEMENTS(appfp_call_rows); round++) {
		guint length = g_test_rand_int_range(0, 64);
		size_t size = sizeof(struct appfp_whole_call) + APPFP_DETAIL_SIZE(length);
		g_autofree struct appfp_whole_call *whole = g_malloc(size);
		struct appfp_call_detail *detail = (void *)whole->details;
		g_autoptr(GPtrArray) arguments = NULL;

		for (size_t i = 0; i < size; i++)
			((guint8 *)whole)[i] = g_test_rand_bit() ? (guint)g_test_rand_int() :
								   round % 3;
		whole->call.head.size = size;
		whole->call.number = MAX(appfp_call_rows[round / 50].numbers[APPFP_ABI_X86_64], 0);
		*detail = (struct appfp_call_detail){ round % 5, g_test_rand_int_range(1, 7),
						      length + (round % 7 ? 0 : 8) };
		arguments = decode_arguments(&trace, &whole->call);
		for (guint i = 0; i < arguments->len; i++)
			g_assert_true(g_utf8_validate(arguments->pdata[i], -1, NULL) &&
				      !strchr(arguments->pdata[i], '\033'));
	}
}

int main(int argc, char **argv)
{
	g_test_init(&argc, &argv, NULL);
	g_test_add_func("/decode/numbers-are-libseccomps", test_numbers_are_libseccomps);
	g_test_add_func("/decode/each-abi-has-its-own-constants",
			test_each_abi_has_its_own_constants);
	g_test_add_func("/decode/absurd-details", test_absurd_details);
	return g_test_run();
}
