// SPDX-License-Identifier: GPL-2.0-only
#include "descriptors.h"

#include <fcntl.h>
#include <unistd.h>

void descriptors_reserve_standard(void)
{
	int fd;

	do
		fd = open("/dev/null", O_RDONLY | O_CLOEXEC);
	while (fd >= 0 && fd <= STDERR_FILENO);
	if (fd >= 0)
		close(fd);
}
