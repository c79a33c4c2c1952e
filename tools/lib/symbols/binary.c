// SPDX-License-Identifier: GPL-2.0-only
#include "symbols/binary.h"

#include "symbols/files.h"

#include <dwarf.h>
#include <elfutils/libdwelf.h>
#include <elfutils/libdwfl.h>
#include <errno.h>
#include <unistd.h>

#define GIVE_A_COPY "give --symbols a directory with a copy of the recorded file"
/* libdw's mark for a supplementary file that it need not look for. */
#define NO_SUPPLEMENT ((Dwarf *)-1)

struct function {
	struct range range; /* of addresses */
	const char *name;
	int rank; /* among the names of one address, the highest is shown */
};

struct binary {
	GBytes *build_id;
	char *path;
	char *directory;
	Dwfl *dwfl;
	Dwfl_Module *module;
	GStringChunk *names;
	struct ranges *functions;
	struct ranges *unnamed; /* from .eh_frame; NULL until it is needed */
	bool read_dwarf;
	struct lines *lines; /* or NULL */
	Dwarf_Addr dwarf_bias;
	Dwarf *supplement; /* what dwz moved out of a package's debug files, or NULL */
	int supplement_fd;
};

GQuark binary_error_quark(void)
{
	return g_quark_from_static_string("appfp-binary-error");
}

static int find_debug_file(Dwfl_Module *module, void **data, const char *module_name,
			   Dwarf_Addr base, const char *path, const char *link, GElf_Word crc,
			   char **found)
{
	const struct binary *binary = *data;
	Dwarf_Addr bias;

	/* With DWARF in hand it asks for the supplement, which open_supplement() finds. */
	dwfl_module_info(module, NULL, NULL, NULL, &bias, NULL, NULL, NULL);
	if (bias != (Dwarf_Addr)-1)
		return -1;
	return files_find_debug(binary->path, link, binary->build_id, binary->directory);
}

/* libdw asks this of a relocatable object, which no program has mapped. */
static int find_no_section(Dwfl_Module *module, void **data, const char *module_name,
			   Dwarf_Addr base, const char *name, GElf_Word index,
			   const GElf_Shdr *header, Dwarf_Addr *address)
{
	return -1;
}

static const char *without_version(struct binary *binary, const char *name)
{
	const char *version = strchr(name + 1, '@');

	return version ? g_string_chunk_insert_len(binary->names, name, version - name) : name;
}

static void add_function(struct binary *binary, struct function function)
{
	const struct function *rival = ranges_find(binary->functions, function.range.start);

	if (!rival || rival->range.start != function.range.start || rival->rank <= function.rank)
		ranges_add(binary->functions, &function.range, sizeof(function));
}

/* libdw's own search takes a pass over all the symbols, and falls back on the nearest label. */
static void list_functions(struct binary *binary)
{
	int count = dwfl_module_getsymtab(binary->module);

	for (int i = 1; i < count; i++) {
		GElf_Word section;
		GElf_Addr start;
		GElf_Sym symbol;
		const char *name = dwfl_module_getsym_info(binary->module, i, &symbol, &start,
							   &section, NULL, NULL);

		if (!name || !*name || section == SHN_UNDEF ||
		    (GELF_ST_TYPE(symbol.st_info) != STT_FUNC &&
		     GELF_ST_TYPE(symbol.st_info) != STT_GNU_IFUNC))
			continue;
		add_function(binary, (struct function){
					     .range = { start, symbol.st_size },
					     .name = without_version(binary, name),
					     .rank = (GELF_ST_BIND(symbol.st_info) != STB_LOCAL) -
						     2 * (int)strspn(name, "_"),
				     });
	}
}

/* The stubs that lead into other libraries have no symbols, so they go by their section's name. */
static void list_stubs(struct binary *binary)
{
	static const char *const names[] = { ".plt", ".plt.got", ".plt.sec" };
	GElf_Addr bias;
	Elf *elf = dwfl_module_getelf(binary->module, &bias);
	GElf_Shdr stubs;

	for (size_t i = 0; i < G_N_ELEMENTS(names); i++)
		if (files_section(elf, names[i], &stubs))
			add_function(binary,
				     (struct function){
					     .range = { stubs.sh_addr + bias, stubs.sh_size },
					     .name = names[i],
				     });
}

/* Takes the descriptor over. */
static bool load(struct binary *binary, int fd)
{
	static const Dwfl_Callbacks callbacks = { .find_debuginfo = find_debug_file,
						  .section_address = find_no_section };
	void **data;

	binary->dwfl = dwfl_begin(&callbacks);
	binary->module = dwfl_report_elf(binary->dwfl, binary->path, binary->path, fd, 0, true);
	if (!binary->module) {
		close(fd);
		return false;
	}
	dwfl_report_end(binary->dwfl, NULL, NULL);
	dwfl_module_info(binary->module, &data, NULL, NULL, NULL, NULL, NULL, NULL);
	*data = binary;
	list_functions(binary);
	list_stubs(binary);
	return true;
}

static int open_binary(const char *path, GBytes *id, const char *directory, GError **error)
{
	int fd = files_find_binary(path, id, directory);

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
	binary->path = g_strdup(path);
	binary->functions = ranges_new();
	binary->names = g_string_chunk_new(1024);
	if (load(binary, fd))
		return binary;
	g_set_error_literal(error, BINARY_ERROR, BINARY_ERROR_UNREADABLE, dwfl_errmsg(-1));
	binary_free(binary);
	return NULL;
}

void binary_free(struct binary *binary)
{
	g_clear_pointer(&binary->lines, lines_free);
	dwfl_end(binary->dwfl);
	if (binary->supplement) {
		dwarf_end(binary->supplement);
		close(binary->supplement_fd);
	}
	g_clear_pointer(&binary->unnamed, ranges_free);
	ranges_free(binary->functions);
	g_free(binary->path);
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

/* Compilers give a function's start as 32 bits that count from their own place. */
static bool has_usual_encoding(const Dwarf_CIE *cie)
{
	return cie->augmentation[0] == 'z' && strchr(cie->augmentation, 'R') &&
	       cie->augmentation_data_size &&
	       cie->augmentation_data[cie->augmentation_data_size - 1] ==
		       (DW_EH_PE_pcrel | DW_EH_PE_sdata4);
}

/* `base` is the address of the section that `data` holds. */
static void add_unnamed(struct binary *binary, const Dwarf_FDE *fde, Elf_Data *data, GElf_Addr base)
{
	struct function function = { 0 };
	gint32 fields[2];

	if (fde->end - fde->start < (ptrdiff_t)sizeof(fields))
		return;
	memcpy(fields, fde->start, sizeof(fields));
	function.range.start = base + (fde->start - (const guint8 *)data->d_buf) + fields[0];
	function.range.size = (guint32)fields[1];
	ranges_add(binary->unnamed, &function.range, sizeof(function));
}

/* strip leaves .eh_frame, which has an entry for each function. libdw keeps their bounds private. */
static void list_unnamed(struct binary *binary)
{
	g_autoptr(GHashTable) usual = g_hash_table_new(NULL, NULL);
	GElf_Addr bias;
	GElf_Shdr header;
	Elf *elf = dwfl_module_getelf(binary->module, &bias);
	Elf_Data *data = elf_rawdata(files_section(elf, ".eh_frame", &header), NULL);
	const unsigned char *ident = (const void *)elf_getident(elf, NULL);
	Dwarf_CFI_Entry entry;
	Dwarf_Off at = 0, next;

	binary->unnamed = ranges_new();
	for (; data && data->d_buf && !dwarf_next_cfi(ident, data, true, at, &next, &entry) &&
	       next > at;
	     at = next) {
		if (dwarf_cfi_cie_p(&entry) && has_usual_encoding(&entry.cie))
			g_hash_table_add(usual, GSIZE_TO_POINTER(at));
		else if (g_hash_table_contains(usual, GSIZE_TO_POINTER(entry.CIE_id)))
			add_unnamed(binary, &entry.fde, data, header.sh_addr + bias);
	}
}

struct binary_function binary_function(struct binary *binary, guint64 offset)
{
	const struct function *function;
	GElf_Addr address;

	if (!address_of(binary, offset, &address))
		return (struct binary_function){ 0 };
	function = ranges_find(binary->functions, address);
	if (!function && !binary->unnamed)
		list_unnamed(binary);
	function = function ?: ranges_find(binary->unnamed, address);
	if (!function)
		return (struct binary_function){ 0 };
	return (struct binary_function){
		.range = { offset - (address - function->range.start), function->range.size },
		.symbol = function->name,
	};
}

bool binary_is_stripped(struct binary *binary)
{
	GElf_Shdr header;
	Elf *elf = NULL;
	GElf_Sym symbol;
	GElf_Addr start;

	/* It tells which file the symbols came from: the binary, or its debug file. */
	dwfl_module_getsym_info(binary->module, 0, &symbol, &start, NULL, &elf, NULL);
	return !elf || !files_section(elf, ".symtab", &header);
}

/* Left to itself, libdw would open whatever the link names, even a FIFO, and check no build ID. */
static void open_supplement(struct binary *binary, Dwarf *dwarf)
{
	const char *link;
	const void *bytes;
	ssize_t size = dwelf_dwarf_gnu_debugaltlink(dwarf, &link, &bytes);
	g_autoptr(GBytes) id = size > 0 ? g_bytes_new(bytes, size) : NULL;
	int fd = id ? files_find_debug(binary->path, link, id, binary->directory) : -1;

	binary->supplement = fd >= 0 ? dwarf_begin(fd, DWARF_C_READ) : NULL;
	binary->supplement_fd = fd;
	if (binary->supplement)
		dwarf_setalt(binary->supplement, NO_SUPPLEMENT);
	else if (fd >= 0)
		close(fd);
	dwarf_setalt(dwarf, binary->supplement ?: NO_SUPPLEMENT);
}

static void read_dwarf(struct binary *binary)
{
	Dwarf *dwarf = dwfl_module_getdwarf(binary->module, &binary->dwarf_bias);

	binary->read_dwarf = true;
	if (!dwarf)
		return;
	open_supplement(binary, dwarf);
	binary->lines = lines_new(dwarf);
}

guint binary_lines(struct binary *binary, guint64 offset,
		   struct lines_frame frames[LINES_MOST_FRAMES])
{
	GElf_Addr address;

	if (!binary->read_dwarf)
		read_dwarf(binary);
	if (!binary->lines || !address_of(binary, offset, &address))
		return 0;
	return lines_find(binary->lines, address - binary->dwarf_bias, frames);
}
