// SPDX-License-Identifier: GPL-2.0-only
#include "status_kernel.h"

#include <glob.h>
#include <sys/utsname.h>
#include <unistd.h>

#include "cli.h"

#define EFI "/sys/firmware/efi"
/* Four bytes of attributes, and then the value. */
#define SECURE_BOOT EFI "/efivars/SecureBoot-8be4df61-93ca-11d2-aa0d-00e098032b8c"
#define SECURITY "/sys/kernel/security"

char *status_kernel_read(const char *path)
{
	char *text;

	return g_file_get_contents(path, &text, NULL, NULL) ? g_strstrip(text) : NULL;
}

static bool has_text(const char *path, const char *part)
{
	g_autofree char *text = status_kernel_read(path);

	return text && strstr(text, part);
}

/* The release of a kernel for which modprobe knows the module: this one's if it does. */
static char *find_installed(const char *release)
{
	g_autofree char *found = NULL;
	glob_t lists = { 0 };

	glob("/lib/modules/*/modules.dep", 0, NULL, &lists);
	for (size_t i = 0; i < lists.gl_pathc && g_strcmp0(found, release); i++) {
		g_autofree char *directory = g_path_get_dirname(lists.gl_pathv[i]);

		if (!has_text(lists.gl_pathv[i], "/appfp.ko"))
			continue;
		g_free(found);
		found = g_path_get_basename(directory);
	}
	globfree(&lists);
	return g_steal_pointer(&found);
}

void status_kernel_installed(void)
{
	g_autofree char *installed = NULL, *headers = NULL;
	struct utsname system;

	uname(&system);
	installed = find_installed(system.release);
	if (!g_strcmp0(installed, system.release)) {
		cli_row("module", "not loaded: run 'modprobe appfp' as root");
		return;
	}
	cli_row("module", "not loaded, and not installed for this kernel (%s)", system.release);
	headers = g_strdup_printf("/lib/modules/%s/build", system.release);
	if (access(headers, F_OK))
		cli_row("", "install the kernel's headers: on Debian, linux-headers-%s",
			system.release);
	if (installed)
		cli_row("", "it is installed for %s: run 'dkms autoinstall', or", installed);
	else
		cli_row("", "install the package appfp-dkms, or");
	cli_row("", "run 'make' in the source and 'insmod appfp.ko' as root");
}

static void show_watchdog(void)
{
	g_autofree char *setting = status_kernel_read("/proc/sys/kernel/nmi_watchdog");

	if (!setting)
		cli_row("NMI watchdog", "not in this kernel");
	else if (*setting == '0')
		cli_row("NMI watchdog", "off");
	else
		cli_row("NMI watchdog", "on: recordings leave it a counter, so it can stay on");
}

/* Returns whether the kernel is known to be locked down. */
static bool show_lockdown(void)
{
	if (has_text(SECURITY "/lockdown", "[confidentiality]")) {
		cli_row("lockdown", "confidentiality: nothing can be recorded");
		cli_row("", "boot with lockdown=integrity, which allows it");
		return true;
	}
	if (has_text(SECURITY "/lockdown", "[integrity]")) {
		cli_row("lockdown", "integrity: recording works");
		return true;
	}
	if (has_text(SECURITY "/lockdown", "[none]"))
		cli_row("lockdown", "none");
	else if (!access(SECURITY "/lsm", F_OK) || access(SECURITY, F_OK))
		cli_row("lockdown", "not in this kernel");
	else
		cli_row("lockdown", "unknown: run 'mount -t securityfs none " SECURITY "' as root");
	return false;
}

static void show_secure_boot(void)
{
	g_autofree char *variable = NULL;
	size_t size = 0;

	if (access(EFI, F_OK))
		cli_row("Secure Boot", "off: the machine did not boot through UEFI");
	else if (g_file_get_contents(SECURE_BOOT, &variable, &size, NULL) && size > 4)
		cli_row("Secure Boot", variable[4] ? "on" : "off");
	else
		cli_row("Secure Boot", "unknown: " EFI "/efivars does not say");
}

static void show_signatures(bool locked_down)
{
	if (has_text("/proc/sys/kernel/modules_disabled", "1")) {
		cli_row("signatures",
			"no module loads until a reboot: kernel.modules_disabled is set");
	} else if (locked_down || has_text("/sys/module/module/parameters/sig_enforce", "Y")) {
		cli_row("signatures",
			"required: sign the module with a key that the kernel trusts");
		cli_row("", "for DKMS, run 'mokutil --import /var/lib/dkms/mok.pub' and reboot");
	} else {
		cli_row("signatures", "not enforced");
	}
}

static void show_preemption(void)
{
	struct utsname system;

	uname(&system);
	if (!strstr(system.version, "PREEMPT_RT")) {
		cli_row("PREEMPT_RT", "no");
		return;
	}
	cli_row("PREEMPT_RT", "yes: --discover and --data are refused");
	cli_row("", "boot a kernel without it for those");
}

void status_kernel_show(void)
{
	bool locked_down;

	show_watchdog();
	locked_down = show_lockdown();
	show_secure_boot();
	show_signatures(locked_down);
	show_preemption();
}
