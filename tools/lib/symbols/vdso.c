// SPDX-License-Identifier: GPL-2.0-only
#include "symbols/vdso.h"

#include "symbols/binary.h"
#include "symbols/files.h"

#include <sys/auxv.h>
#include <sys/mman.h>
#include <unistd.h>

#define LONGEST_STUB 16

/* Where the last instruction before `end` jumps to, or 0. */
static guint64 jump_target(const guint8 *image, guint64 end)
{
	gint32 word;

	memcpy(&word, image + end - sizeof(word), sizeof(word));
#ifdef __aarch64__
	return (guint32)word >> 26 == 5 ? end - 4 + ((gint32)((guint32)word << 6) >> 4) : 0;
#else
	return image[end - 5] == 0xe9 ? end + word : 0;
#endif
}

/* The vDSO is stripped, and an exported function may only jump to the one that does the work. */
static void list_one(struct binary *binary, const guint8 *image, struct binary_function function,
		     vdso_fn *take, void *data)
{
	/* x86-64 exports each under two names. This one tells it from the C library's. */
	g_autofree char *name = g_strconcat(*function.symbol == '_' ? "" : "__vdso_",
					    function.symbol, NULL);
	struct binary_function target;

	take(function.range, name, data);
	if (function.range.size > LONGEST_STUB)
		return;
	target = binary_function(binary,
				 jump_target(image, function.range.start + function.range.size));
	if (target.range.size && !target.symbol)
		take(target.range, name, data);
}

static const Elf64_Ehdr *find_image(size_t *size)
{
	const Elf64_Ehdr *image = GSIZE_TO_POINTER(getauxval(AT_SYSINFO_EHDR));

	*size = image ? image->e_shoff + (size_t)image->e_shnum * image->e_shentsize : 0;
	return image;
}

int vdso_open(void)
{
	size_t size;
	const Elf64_Ehdr *image = find_image(&size);
	int fd = image ? memfd_create("vdso", MFD_CLOEXEC) : -1;

	if (fd < 0 || write(fd, image, size) == (ssize_t)size)
		return fd;
	close(fd);
	return -1;
}

static struct binary *open_binary(void)
{
	int fd = vdso_open();
	g_autofree char *path = g_strdup_printf("/proc/self/fd/%d", fd);
	g_autoptr(GBytes) id = NULL;
	struct binary *binary;

	if (fd < 0)
		return NULL;
	id = files_build_id(fd);
	binary = id ? binary_find(path, id, NULL, NULL) : NULL;
	close(fd);
	return binary;
}

void vdso_list(vdso_fn *take, void *data)
{
	size_t size;
	const Elf64_Ehdr *image = find_image(&size);
	struct binary *binary = open_binary();

	for (guint64 offset = 0; binary && offset < size;) {
		struct binary_function function = binary_function(binary, offset);

		if (function.symbol)
			list_one(binary, (const void *)image, function, take, data);
		offset = MAX(offset + 4, function.range.start + function.range.size);
	}
	g_clear_pointer(&binary, binary_free);
}
