// SPDX-License-Identifier: GPL-2.0-only
/*
 * Does the work of the unwinder's child, in this process and so with no protection from a crash. An
 * input is an ELF file, then a struct thread, and then a byte for the capture's flags.
 */
#include <fcntl.h>

#include "fuzz.h"
#include "record/stacks/walk.h"

/* The walk is repeated from this many successive places, each of which may have another rule. */
#define STARTS 16

struct thread {
	struct {
		guint64 start, end, offset, has_file;
	} maps[4];
	guint64 registers[APPFP_REGISTERS];
	guint64 stack[64];
};

static struct cfi *cfi_of(const struct spaces_mapping *mapping, void *data)
{
	return mapping->file;
}

static GArray *mappings_of(const struct thread *thread, struct cfi *cfi)
{
	struct spaces *spaces = spaces_new();
	GArray *mappings;

	for (guint i = 0; i < G_N_ELEMENTS(thread->maps); i++) {
		struct appfp_map map = { .start = thread->maps[i].start,
					 .end = thread->maps[i].end,
					 .offset = thread->maps[i].offset };

		if (map.start < map.end)
			spaces_map(spaces, &map, thread->maps[i].has_file ? cfi : NULL);
	}
	mappings = spaces_copy(spaces, 0, 0);
	spaces_free(spaces);
	return mappings;
}

/* Its block ends where its stack does, so that the sanitizer sees any read beyond that. */
static struct appfp_capture *capture_of(const struct thread *thread, guint choice)
{
	struct appfp_capture head = { .flags = choice & APPFP_CAPTURE_TO_TOP,
				      .nr_kernel = choice & 1,
				      .nr_registers = APPFP_REGISTERS,
				      .stack_size = sizeof(thread->stack) >> (choice >> 5) };
	size_t size = sizeof(thread->registers) + head.stack_size;
	struct appfp_capture *capture =
		g_malloc0(sizeof(head) + head.nr_kernel * sizeof(*head.words) + size);

	*capture = head;
	memcpy(capture->words + head.nr_kernel,
	       (const char *)thread + offsetof(struct thread, registers), size);
	return capture;
}

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size)
{
	g_autofree struct appfp_capture *capture = NULL;
	g_autoptr(GArray) mappings = NULL;
	struct thread thread;
	struct walk walk;
	struct cfi *cfi;

	if (size <= sizeof(thread))
		return 0;
	memcpy(&thread, data + size - 1 - sizeof(thread), sizeof(thread));
	fuzz_write("binary", data, size - 1 - sizeof(thread));
	cfi = cfi_open(open("binary", O_RDONLY));
	mappings = mappings_of(&thread, cfi);
	capture = capture_of(&thread, fuzz_choice(data, size));
	for (guint i = 0; i < STARTS; i++) {
		walk_stack(capture, mappings, cfi_of, NULL, &walk);
		for (guint frame = 0; frame < walk.count; frame++)
			g_assert(spaces_search(mappings, walk.addresses[frame]));
		capture->words[capture->nr_kernel + APPFP_REGISTER_PC]++;
	}
	g_clear_pointer(&cfi, cfi_close);
	return 0;
}
