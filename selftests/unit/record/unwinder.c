// SPDX-License-Identifier: GPL-2.0-only
/* The unwinder on this program's own stack, with glibc's backtrace() for the truth. */
#include <execinfo.h>
#include <fcntl.h>
#include <link.h>
#include <signal.h>
#include <sys/auxv.h>
#include <sys/mman.h>
#include <ucontext.h>
#include <unistd.h>

#include "record/stacks/unwinder.h"

#define PATIENCE_MS 60000
#define MOST_CALLERS 64

struct scene {
	struct appfp_capture *capture;
	GArray *mappings; /* whose files are paths */
	void *callers[MOST_CALLERS];
	int nr_callers;
	struct unwinder *unwinder;
	struct walk walk;
	int libc;	  /* stands in for that file, unless it is 0 */
	int libc_signal;  /* is sent to the child when it asks for that file */
	GString *refused; /* the base names that were given up on */
};

static int add_object(struct dl_phdr_info *object, size_t size, void *data)
{
	const char *path = *object->dlpi_name ? object->dlpi_name : "/proc/self/exe";

	for (int i = 0; i < object->dlpi_phnum; i++) {
		const Elf64_Phdr *at = &object->dlpi_phdr[i];
		guint64 start = object->dlpi_addr + at->p_vaddr;
		struct spaces_mapping mapping = { start, start + at->p_memsz, at->p_offset,
						  (void *)path };

		if (at->p_type == PT_LOAD && (at->p_flags & PF_X))
			g_array_append_val((GArray *)data, mapping);
	}
	return 0;
}

static int by_start(const void *a, const void *b)
{
	return *(const guint64 *)a < *(const guint64 *)b ? -1 : 1;
}

static void copy_registers(__u64 *to, const mcontext_t *from)
{
#ifdef __aarch64__
	memcpy(to, from->regs, sizeof(from->regs));
	to[APPFP_REGISTER_SP] = from->sp;
	to[APPFP_REGISTER_PC] = from->pc;
#else
	static const int order[] = { REG_RAX, REG_RDX, REG_RCX, REG_RBX, REG_RSI, REG_RDI,
				     REG_RBP, REG_RSP, REG_R8,	REG_R9,	 REG_R10, REG_R11,
				     REG_R12, REG_R13, REG_R14, REG_R15, REG_RIP };

	for (size_t i = 0; i < G_N_ELEMENTS(order); i++)
		to[i] = from->gregs[order[i]];
#endif
}

__attribute__((noipa, no_sanitize("address"))) static void capture_here(struct scene *scene)
{
	struct appfp_capture *capture = scene->capture;
	__u64 *stack = capture->words + APPFP_REGISTERS;
	const volatile __u64 *sp;
	ucontext_t context;

	scene->nr_callers = backtrace(scene->callers, MOST_CALLERS);
	getcontext(&context);
	copy_registers(capture->words, &context.uc_mcontext);
	sp = GSIZE_TO_POINTER(capture->words[APPFP_REGISTER_SP]);
	capture->nr_registers = APPFP_REGISTERS;
	capture->stack_size = (getauxval(AT_RANDOM) - (gsize)sp) & ~7;
	g_assert_cmpuint(capture->stack_size, <, APPFP_RECORD_MAX - 1024);
	for (size_t i = 0; i < capture->stack_size / sizeof(*sp); i++)
		stack[i] = sp[i];
	capture->head.size = (char *)stack + capture->stack_size - (char *)capture;
}

static pid_t child(void)
{
	g_autofree char *text = NULL;

	g_assert_true(g_file_get_contents("/proc/thread-self/children", &text, NULL, NULL));
	return (pid_t)g_ascii_strtoll(text, NULL, 10);
}

static int open_file(guint job, const struct spaces_mapping *mapping, void *data)
{
	struct scene *scene = data;
	bool is_libc = strstr(mapping->file, "/libc.so");

	if (is_libc && scene->libc_signal)
		kill(child(), scene->libc_signal);
	return is_libc && scene->libc ? dup(scene->libc) : open(mapping->file, O_RDONLY);
}

static void give_up(void *file, void *data)
{
	g_string_append(((struct scene *)data)->refused, file ? strrchr(file, '/') : "/all");
}

static const struct unwinder_ops ops = { open_file, give_up };

static void set_up(struct scene *scene, const void *unused)
{
	scene->capture = g_malloc0(APPFP_RECORD_MAX);
	scene->mappings = g_array_new(FALSE, FALSE, sizeof(struct spaces_mapping));
	dl_iterate_phdr(add_object, scene->mappings);
	g_array_sort(scene->mappings, by_start);
	scene->refused = g_string_new(NULL);
	scene->unwinder = unwinder_new(&ops, scene, PATIENCE_MS);
	capture_here(scene);
}

static void tear_down(struct scene *scene, const void *unused)
{
	unwinder_free(scene->unwinder);
	g_assert_cmpint(child(), ==, 0);
	g_string_free(scene->refused, TRUE);
	g_array_unref(scene->mappings);
	g_free(scene->capture);
}

static void renew(struct scene *scene, int patience_ms)
{
	unwinder_free(scene->unwinder);
	scene->unwinder = unwinder_new(&ops, scene, patience_ms);
}

static void unwind(struct scene *scene)
{
	unwinder_add(scene->unwinder, scene->capture, scene->mappings);
	unwinder_run(scene->unwinder);
	unwinder_result(scene->unwinder, 0, &scene->walk);
	unwinder_clear(scene->unwinder);
}

/* The sanitizer's backtrace() adds a frame of its own, so the lists are compared from their ends. */
static void test_agrees_with_backtrace(struct scene *scene, const void *unused)
{
	struct walk *walk = &scene->walk;

	unwind(scene);
	g_assert_true(walk->whole);
	g_assert_cmpint(walk->count, >=, MAX(scene->nr_callers - 1, 6));
	g_assert_cmpint(walk->count, <=, scene->nr_callers);
	for (guint i = 1; i < walk->count; i++)
		g_assert_cmphex(walk->addresses[walk->count - i] + 1, ==,
				(gsize)scene->callers[scene->nr_callers - i]);
}

static void test_short_copy_is_not_whole(struct scene *scene, const void *unused)
{
	scene->capture->stack_size = 64;
	unwind(scene);
	g_assert_false(scene->walk.whole);
	g_assert_cmpuint(scene->walk.count, ==, 1);
}

static void test_child_has_no_privilege(struct scene *scene, const void *unused)
{
	g_autofree char *path = NULL, *status = NULL;

	unwind(scene);
	path = g_strdup_printf("/proc/%d/status", child());
	g_assert_true(g_file_get_contents(path, &status, NULL, NULL));
	g_assert_null(strstr(status, "\nUid:\t0\t"));
	g_assert_nonnull(strstr(status, "\nCapPrm:\t0000000000000000\n"));
	g_assert_nonnull(strstr(status, "\nSeccomp:\t2\n"));
}

static void test_file_is_given_up(struct scene *scene, const void *number)
{
	scene->libc_signal = GPOINTER_TO_INT(number);
	if (scene->libc_signal == SIGSTOP)
		renew(scene, 3000);
	unwind(scene);
	g_assert_cmpstr(scene->refused->str, ==, "/libc.so.6");
	g_assert_cmpuint(scene->walk.count, >=, 4);
	scene->walk.count = 0;
	unwind(scene);
	g_assert_cmpstr(scene->refused->str, ==, "/libc.so.6");
	g_assert_cmpuint(scene->walk.count, >=, 4);
}

static void test_damaged_file(struct scene *scene, const void *unused)
{
	g_autofree char *bytes = NULL;
	gsize size = 0;

	for (guint i = 0; i < scene->mappings->len && !bytes; i++) {
		const char *path = g_array_index(scene->mappings, struct spaces_mapping, i).file;

		if (strstr(path, "/libc.so"))
			g_assert_true(g_file_get_contents(path, &bytes, &size, NULL));
	}
	scene->libc = memfd_create("libc", 0);
	for (int round = 0; round < 10; round++) {
		for (int i = 0; i < 20000; i++)
			bytes[g_test_rand_int_range(4096, (int)size - 8192)] = g_test_rand_int();
		g_assert_cmpint(pwrite(scene->libc, bytes, size, 0), ==, size);
		renew(scene, PATIENCE_MS);
		unwind(scene);
		g_assert_cmpuint(scene->walk.count, >=, 4);
	}
	close(scene->libc);
}

#define ADD(name, test, data) \
	g_test_add("/unwinder/" name, struct scene, GINT_TO_POINTER(data), set_up, test, tear_down)

int main(int argc, char **argv)
{
	g_test_init(&argc, &argv, NULL);
	ADD("agrees-with-backtrace", test_agrees_with_backtrace, 0);
	ADD("short-copy-is-not-whole", test_short_copy_is_not_whole, 0);
	ADD("child-has-no-privilege", test_child_has_no_privilege, 0);
	ADD("file-that-kills-the-child-is-given-up", test_file_is_given_up, SIGKILL);
	ADD("file-that-hangs-the-child-is-given-up", test_file_is_given_up, SIGSTOP);
	ADD("damaged-file-leaves-the-other-frames", test_damaged_file, 0);
	return g_test_run();
}
