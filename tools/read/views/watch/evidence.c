// SPDX-License-Identifier: GPL-2.0-only
#include "evidence.h"

#include "analysis/watch/recent.h"
#include "read/study/save.h"
#include "util/folder.h"

#include <errno.h>
#include <sys/stat.h>
#include <unistd.h>

#define MOST_SECONDS 3600
#define MOST_FILES 20
#define MOST_BYTES (256 << 20)
#define NAME_FORMAT "slow-%Y%m%dT%H%M%SZ.bin"
#define NAME_PATTERN "^slow-\\d{8}T\\d{6}Z\\.bin(\\.old)?$"

struct evidence {
	struct study *study;
	guint64 keep_ns;
	const struct trace *trace;
	struct recent *recent;
	char *path; /* of the file that was last begun */
	struct saved saved;
	guint64 saved_ns;
};

/* A trace that does not tie its clock to real time is taken to begin now. */
static gboolean begin_file(struct evidence *evidence, guint64 start_ns, guint64 now_ns,
			   GError **error)
{
	guint64 ns = (start_ns ?: (guint64)g_get_real_time() * 1000) + now_ns;
	g_autoptr(GDateTime) time = g_date_time_new_from_unix_utc((gint64)(ns / TRACE_SECOND));
	g_autofree char *name = g_date_time_format(time, NAME_FORMAT), *last = evidence->path;

	evidence->path = g_build_filename(evidence->study->output, name, NULL);
	return save_begin(evidence->study,
			  (struct outfile_terms){ .path = evidence->path, .kind = CONTENT_TRACE },
			  error);
}

static gboolean make_folder(const char *path, GError **error)
{
	if (!g_mkdir_with_parents(path, 0700))
		return TRUE;
	return view_fail(error, "cannot make the folder '%s': %s", path, g_strerror(errno));
}

struct evidence *evidence_new(struct study *study, const char *seconds, GError **error)
{
	struct evidence *evidence;
	char *end;
	double value = g_ascii_strtod(seconds, &end);

	if (end == seconds || *end || !(value > 0 && value <= MOST_SECONDS)) {
		(void)view_misuse(error, "--keep takes up to %d seconds, such as 30, not '%s'",
				  MOST_SECONDS, seconds);
		return NULL;
	}
	evidence = g_new(struct evidence, 1);
	*evidence = (struct evidence){ .study = study, .keep_ns = (guint64)(value * 1e9) };
	/* A file that is begun and never ended shows now whether the folder can be written. */
	if (make_folder(study->output, error) && begin_file(evidence, 0, 0, error))
		return evidence;
	evidence_free(evidence);
	return NULL;
}

void evidence_free(struct evidence *evidence)
{
	save_clear(evidence->study);
	g_clear_pointer(&evidence->recent, recent_free);
	g_free(evidence->path);
	g_free(evidence);
}

void evidence_begin(struct evidence *evidence, const struct trace *trace, struct decoder *decoder)
{
	g_clear_pointer(&evidence->recent, recent_free);
	evidence->trace = trace;
	evidence->recent = decoder ? recent_new(trace, decoder, evidence->keep_ns) : NULL;
	evidence->saved.path = NULL;
}

static gboolean is_evidence(const char *path, const char *name, struct stat *status)
{
	return g_regex_match_simple(NAME_PATTERN, name, G_REGEX_RAW, 0) && !lstat(path, status) &&
	       S_ISREG(status->st_mode);
}

/* Deletes the oldest of the files that --keep wrote, so that one more of this size fits. */
static void make_room(const struct study *study, off_t bytes)
{
	g_autoptr(GPtrArray) names = folder_names(study->output);
	guint files = 1;

	for (guint i = names ? names->len : 0; i--;) {
		g_autofree char *path = g_build_filename(study->output, names->pdata[i], NULL);
		struct stat status;

		if (!is_evidence(path, names->pdata[i], &status) || save_is_input(study, path))
			continue;
		bytes += status.st_size;
		if (++files > MOST_FILES || bytes > MOST_BYTES)
			(void)unlink(path);
	}
}

struct saved evidence_save(struct evidence *evidence, guint64 now_ns, GError **error)
{
	const struct trace *trace = evidence->trace;
	struct study *study = evidence->study;

	if (!evidence->recent ||
	    (evidence->saved.path && now_ns < evidence->saved_ns + TRACE_SECOND))
		return evidence->saved;
	evidence->saved.path = NULL;
	if (!make_folder(study->output, error) ||
	    !begin_file(evidence, trace->realtime_ns ? trace->realtime_now_ns : 0, now_ns, error))
		return evidence->saved;
	recent_write(evidence->recent, save_stream(study));
	make_room(study, ftello(save_stream(study)));
	if (save_end_unsynced(study, save_mode(study), error))
		evidence->saved = (struct saved){ evidence->path,
						  recent_start_ns(evidence->recent) };
	evidence->saved_ns = now_ns;
	return evidence->saved;
}
