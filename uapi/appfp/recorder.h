/* SPDX-License-Identifier: GPL-2.0-only WITH Linux-syscall-note */
/*
 * The records that `appfp record` adds to the module's stream. They follow the rules of
 * <appfp/trace.h>, ROUND's promise included, and lie after the last EVENT and before END.
 */
#ifndef _UAPI_APPFP_RECORDER_H
#define _UAPI_APPFP_RECORDER_H

#include <appfp/trace.h>

enum appfp_recorder_record_type {
	/* Types up to 0x800f serve to name the addresses of samples. */

	/*
	 * struct appfp_map: one that a process had when it was announced. It has the time of that
	 * THREAD or FORK record, and comes again when the process is announced after a loss.
	 */
	APPFP_RECORD_EARLIER_MAP = 0x8000,
	APPFP_RECORD_BUILD_ID = 0x8001, /* struct appfp_build_id */
};

#define APPFP_BUILD_ID_MAX 60

/*
 * The GNU build ID of the very file that mappings with an equal `file` have mapped, from this
 * record's time on. There is none for a file that has no ID, or that the recorder did not reach.
 */
struct appfp_build_id {
	struct appfp_record head;
	struct appfp_file_id file;
	__u32 length; /* from 1 */
	__u8 bytes[APPFP_BUILD_ID_MAX];
};

#endif
