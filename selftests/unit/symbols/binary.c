// SPDX-License-Identifier: GPL-2.0-only
/* The truth is what the compiler was given, and where objdump says that it went. */
#include "symbols/binary.h"

#include <glib/gstdio.h>
#include <netinet/in.h>
#include <sys/socket.h>
#include <unistd.h>

#define SOURCE "static int first(void) { return 1; }\nint second(void) { return first(); }\n"
#define ID "\x12\x34\x56\x78"

static char *shell(const char *command)
{
	g_autofree char *quoted = g_shell_quote(command);
	g_autofree char *line = g_strconcat("sh -ec ", quoted, NULL);
	int status;
	char *out;

	g_assert_true(g_spawn_command_line_sync(line, &out, NULL, &status, NULL));
	g_assert_cmpint(status, ==, 0);
	return out;
}

static guint64 offset_of(const char *file, const char *function)
{
	g_autofree char *command = g_strdup_printf(
		"objdump -dF %s | sed -n 's/^[0-9a-f]* <%s> (File Offset: //p'", file, function);
	g_autofree char *out = shell(command);

	g_assert_true(g_str_has_prefix(out, "0x"));
	return g_ascii_strtoull(out, NULL, 16);
}

static struct binary *find(const char *path, const char *directory, GError **error)
{
	g_autoptr(GBytes) id = g_bytes_new_static(ID, strlen(ID));

	return binary_find(path, id, directory, error);
}

/* `first` is static, so only a file with all its symbols names it. */
static void expect_first(const char *path, const char *directory, const char *like, bool named)
{
	struct binary *binary = find(path, directory, NULL);
	guint64 offset = offset_of(like, "first");
	struct lines_frame frames[LINES_MOST_FRAMES] = { 0 };

	g_assert_nonnull(binary);
	g_assert_cmpstr(binary_function(binary, offset + 1).symbol, ==, named ? "first" : NULL);
	g_assert_cmpstr(binary_function(binary, offset_of(like, "second")).symbol, ==, "second");
	g_assert_null(binary_function(binary, 0).symbol);
	g_assert_null(binary_function(binary, G_MAXUINT64).symbol);
	g_assert_cmpuint(binary_lines(binary, offset, frames), ==, named);
	g_assert_cmpint(frames[0].line, ==, named);
	g_assert_true(binary_is_stripped(binary) == !named);
	binary_free(binary);
}

static void test_layouts(void)
{
	expect_first("library", NULL, "library", true);
	expect_first("fixed", NULL, "fixed", true);
}

static void test_debug_files(void)
{
	g_free(shell("mkdir -p store/.build-id/12; objcopy --only-keep-debug library link.debug\n"
		     "objcopy -S --add-gnu-debuglink=link.debug library stripped"));
	expect_first("stripped", NULL, "library", true);
	g_free(shell("mv link.debug store/.build-id/12/345678.debug; cp other link.debug"));
	expect_first("stripped", NULL, "library", false);
	expect_first("stripped", "store", "library", true);
	g_free(shell("cp stripped store/moved"));
	expect_first("/nowhere/moved", "store", "library", true);
}

static void test_no_network(void)
{
	struct sockaddr_in address = { AF_INET, 0, { htonl(INADDR_LOOPBACK) }, { 0 } };
	int server = socket(AF_INET, SOCK_STREAM | SOCK_NONBLOCK, 0);
	socklen_t size = sizeof(address);
	g_autofree char *url = NULL;

	g_assert_no_errno(bind(server, (void *)&address, size));
	g_assert_no_errno(listen(server, 1));
	g_assert_no_errno(getsockname(server, (void *)&address, &size));
	url = g_strdup_printf("http://127.0.0.1:%d/", ntohs(address.sin_port));
	g_free(shell("objcopy -S library bare"));
	g_setenv("DEBUGINFOD_URLS", url, TRUE);
	g_setenv("DEBUGINFOD_TIMEOUT", "1", TRUE);
	expect_first("bare", NULL, "library", false);
	g_assert_cmpint(accept(server, NULL, NULL), <, 0);
	close(server);
}

static void expect_refusal(const char *path, enum binary_error code)
{
	g_autoptr(GError) error = NULL;

	g_assert_null(find(path, NULL, &error));
	g_assert_error(error, BINARY_ERROR, (int)code);
}

static void test_other_files(void)
{
	g_free(shell("mkfifo fifo; head -c 100 library >cut\n"
		     "objcopy -R .note.gnu.build-id library anonymous"));
	expect_refusal("other", BINARY_ERROR_CHANGED);
	expect_refusal("anonymous", BINARY_ERROR_CHANGED);
	expect_refusal("cut", BINARY_ERROR_CHANGED);
	expect_refusal("fifo", BINARY_ERROR_CHANGED);
	expect_refusal("missing", BINARY_ERROR_UNREADABLE);
}

int main(int argc, char **argv)
{
	g_autofree char *top = g_dir_make_tmp("appfp-binary-XXXXXX", NULL);
	g_autofree char *clean_up = g_strdup_printf("rm -r '%s'", top);
	int status;

	g_test_init(&argc, &argv, NULL);
	g_unsetenv("DEBUGINFOD_URLS");
	g_assert_no_errno(g_chdir(top));
	g_assert_true(g_file_set_contents("code.c", SOURCE, -1, NULL));
	g_free(shell("cc -g -fPIC -c code.c; ld -shared --build-id=0x12345678 -o library code.o\n"
		     "ld -shared --build-id=0x12345679 -o other code.o\n"
		     "ld -e second --build-id=0x12345678 -o fixed code.o"));
	g_test_add_func("/binary/layouts", test_layouts);
	g_test_add_func("/binary/debug-files", test_debug_files);
	g_test_add_func("/binary/other-files", test_other_files);
	g_test_add_func("/binary/no-network", test_no_network);
	status = g_test_run();
	g_free(shell(clean_up));
	return status;
}
