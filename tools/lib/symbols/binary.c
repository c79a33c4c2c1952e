// SPDX-License-Identifier: GPL-2.0-only
#include "symbols/binary.h"

#include "util/sort.h"

#include <elfutils/libdwelf.h>
#include <elfutils/libdwfl.h>
#include <errno.h>
#include <fcntl.h>
#include <sys/stat.h>
#include <unistd.h>

#define SYSTEM_DEBUG "/usr/lib/debug"
#define GIVE_A_COPY "give --symbols a directory with a copy of the recorded file"

struct function {
	GElf_Addr start;
	GElf_Xword size;
	const char *name;
	int rank; /* among the names of one address, the highest is shown */
};

struct binary {
	GBytes *build_id;
	char *directory;
	Dwfl *dwfl;
	Dwfl_Module *module;
	GArray *functions; /* by their starts */
	GStringChunk *names;
};

GQuark binary_error_quark(void)
{
	return g_quark_from_static_string("appfp-binary-error");
}

/* To open a FIFO would block, and to open a device can act on it. */
int binary_open_file(const char *path)
{
	int place = open(path, O_PATH | O_CLOEXEC), fd = -1;
	g_autofree char *again = g_strdup_printf("/proc/self/fd/%d", place);
	struct stat status;

	if (place < 0)
		return -1;
	if (!fstat(place, &status) && S_ISREG(status.st_mode))
		fd = open(again, O_RDONLY | O_NONBLOCK | O_CLOEXEC);
	else
		errno = ENOEXEC;
	close(place);
	return fd;
}

GBytes *binary_build_id(int fd)
{
	Elf *elf = elf_version(EV_CURRENT) ? elf_begin(fd, ELF_C_READ, NULL) : NULL;
	const void *bytes;
	ssize_t size = elf ? dwelf_elf_gnu_build_id(elf, &bytes) : 0;
	GBytes *id = size > 0 ? g_bytes_new(bytes, size) : NULL;

	elf_end(elf);
	return id;
}

/* Gives a descriptor, or -1 with errno: ENOEXEC if it is another file. */
static int open_if_same(const char *path, GBytes *wanted)
{
	int fd = binary_open_file(path);
	g_autoptr(GBytes) id = fd >= 0 ? binary_build_id(fd) : NULL;

	if (fd < 0 || (id && g_bytes_equal(id, wanted)))
		return fd;
	close(fd);
	errno = ENOEXEC;
	return -1;
}

static int open_in(const char *top, const char *middle, const char *name, GBytes *wanted)
{
	g_autofree char *path = top && name ? g_build_filename(top, middle, name, NULL) : NULL;

	return path ? open_if_same(path, wanted) : -1;
}

static char *debug_name(GBytes *id)
{
	const guint8 *bytes = g_bytes_get_data(id, NULL);
	GString *name = g_string_new(NULL);

	for (size_t i = 0; i < g_bytes_get_size(id); i++)
		g_string_append_printf(name, "%02x%s", bytes[i], i ? "" : "/");
	return g_string_free(g_string_append(name, ".debug"), FALSE);
}

/* It looks where libdw's own callback does, but that one goes on to ask debuginfod. */
static int find_debug_file(Dwfl_Module *module, void **data, const char *module_name,
			   Dwarf_Addr base, const char *path, const char *link, GElf_Word crc,
			   char **found)
{
	const struct binary *binary = *data;
	g_autofree char *by_id = debug_name(binary->build_id), *folder = g_path_get_dirname(path);
	const char *const places[][3] = {
		{ binary->directory, ".build-id", by_id },
		{ binary->directory, "", link },
		{ SYSTEM_DEBUG, ".build-id", by_id },
		{ folder, "", link },
		{ folder, ".debug", link },
		{ SYSTEM_DEBUG, folder, link },
	};
	Dwarf_Addr bias;
	int fd = -1;

	/* With DWARF in hand it asks for the file that dwz made, which holds no lines. */
	dwfl_module_info(module, NULL, NULL, NULL, &bias, NULL, NULL, NULL);
	for (size_t i = 0; bias == (Dwarf_Addr)-1 && fd < 0 && i < G_N_ELEMENTS(places); i++)
		fd = open_in(places[i][0], places[i][1], places[i][2], binary->build_id);
	return fd;
}

static int by_start_then_rank(const void *a, const void *b)
{
	const struct function *left = a, *right = b;

	return sort_ascending(left->start, right->start) ?: left->rank - right->rank;
}

static const char *without_version(struct binary *binary, const char *name)
{
	const char *version = strchr(name + 1, '@');

	return version ? g_string_chunk_insert_len(binary->names, name, version - name) : name;
}

/* libdw's own search takes a pass over all the symbols, and falls back on the nearest label. */
static void list_functions(struct binary *binary)
{
	int count = dwfl_module_getsymtab(binary->module);

	for (int i = 1; i < count; i++) {
		struct function function;
		GElf_Word section;
		GElf_Sym symbol;

		function.name = dwfl_module_getsym_info(binary->module, i, &symbol, &function.start,
							&section, NULL, NULL);
		if (!function.name || !*function.name || section == SHN_UNDEF || !symbol.st_size ||
		    (GELF_ST_TYPE(symbol.st_info) != STT_FUNC &&
		     GELF_ST_TYPE(symbol.st_info) != STT_GNU_IFUNC))
			continue;
		function.size = symbol.st_size;
		function.rank = (GELF_ST_BIND(symbol.st_info) != STB_LOCAL) -
				2 * (int)strspn(function.name, "_");
		function.name = without_version(binary, function.name);
		g_array_append_val(binary->functions, function);
	}
	g_array_sort(binary->functions, by_start_then_rank);
}

/* Takes the descriptor over. */
static bool load(struct binary *binary, const char *path, int fd)
{
	static const Dwfl_Callbacks callbacks = { .find_debuginfo = find_debug_file };
	void **data;

	binary->dwfl = dwfl_begin(&callbacks);
	binary->module = dwfl_report_elf(binary->dwfl, path, path, fd, 0, true);
	if (!binary->module) {
		close(fd);
		return false;
	}
	dwfl_report_end(binary->dwfl, NULL, NULL);
	dwfl_module_info(binary->module, &data, NULL, NULL, NULL, NULL, NULL, NULL);
	*data = binary;
	list_functions(binary);
	return true;
}

static int open_binary(const char *path, GBytes *id, const char *directory, GError **error)
{
	g_autofree char *name = g_path_get_basename(path);
	int fd = open_in(directory, "", path, id);

	if (fd < 0)
		fd = open_in(directory, "", name, id);
	if (fd < 0)
		fd = open_if_same(path, id);
	if (fd < 0 && errno == ENOEXEC)
		g_set_error(error, BINARY_ERROR, BINARY_ERROR_CHANGED,
			    "it is not the file that was recorded; " GIVE_A_COPY);
	else if (fd < 0)
		g_set_error(error, BINARY_ERROR, BINARY_ERROR_UNREADABLE, "%s; " GIVE_A_COPY,
			    g_strerror(errno));
	return fd;
}

struct binary *binary_find(const char *path, GBytes *build_id, const char *directory,
			   GError **error)
{
	int fd = open_binary(path, build_id, directory, error);
	struct binary *binary;

	if (fd < 0)
		return NULL;
	binary = g_new0(struct binary, 1);
	binary->build_id = g_bytes_ref(build_id);
	binary->directory = g_strdup(directory);
	binary->functions = g_array_new(FALSE, FALSE, sizeof(struct function));
	binary->names = g_string_chunk_new(1024);
	if (load(binary, path, fd))
		return binary;
	g_set_error_literal(error, BINARY_ERROR, BINARY_ERROR_UNREADABLE, dwfl_errmsg(-1));
	binary_free(binary);
	return NULL;
}

void binary_free(struct binary *binary)
{
	dwfl_end(binary->dwfl);
	g_array_unref(binary->functions);
	g_string_chunk_free(binary->names);
	g_bytes_unref(binary->build_id);
	g_free(binary->directory);
	g_free(binary);
}

static bool address_of(struct binary *binary, guint64 offset, guint64 *address)
{
	GElf_Addr bias;
	Elf *elf = dwfl_module_getelf(binary->module, &bias);
	GElf_Phdr segment;

	for (int i = 0; gelf_getphdr(elf, i, &segment); i++) {
		if (segment.p_type == PT_LOAD && offset - segment.p_offset < segment.p_filesz) {
			*address = offset - segment.p_offset + segment.p_vaddr + bias;
			return true;
		}
	}
	return false;
}

const char *binary_function(struct binary *binary, guint64 offset)
{
	const struct function *functions = (void *)binary->functions->data;
	guint low = 0, high = binary->functions->len;
	GElf_Addr address;

	if (!address_of(binary, offset, &address))
		return NULL;
	while (low < high) {
		guint middle = low + (high - low) / 2;

		if (functions[middle].start <= address)
			low = middle + 1;
		else
			high = middle;
	}
	if (!low || address - functions[low - 1].start >= functions[low - 1].size)
		return NULL;
	return functions[low - 1].name;
}

const char *binary_source(struct binary *binary, guint64 offset, int *line)
{
	GElf_Addr address;
	Dwfl_Line *found = address_of(binary, offset, &address) ?
				   dwfl_module_getsrc(binary->module, address) :
				   NULL;

	return found ? dwfl_lineinfo(found, NULL, line, NULL, NULL, NULL) : NULL;
}
