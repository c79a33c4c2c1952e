// SPDX-License-Identifier: GPL-2.0-only
#include "chrome.h"

/* save_end() finds a write that failed. */
#define put(chrome, ...) ((void)fprintf((chrome)->file, __VA_ARGS__))

/* Clean text has no control characters, which leaves two to escape. */
static void put_text(struct chrome *chrome, const char *text)
{
	putc_unlocked('"', chrome->file);
	for (; *text; text++) {
		if (*text == '"' || *text == '\\')
			putc_unlocked('\\', chrome->file);
		putc_unlocked(*text, chrome->file);
	}
	putc_unlocked('"', chrome->file);
}

static void put_microseconds(struct chrome *chrome, const char *key, guint64 ns)
{
	put(chrome, ",\"%s\":%" G_GUINT64_FORMAT ".%03u", key, ns / 1000, (guint)(ns % 1000));
}

static void close_event(struct chrome *chrome)
{
	if (chrome->events)
		(void)fputs(chrome->arguments ? "}}" : "}", chrome->file);
	chrome->arguments = 0;
}

static void open_event(struct chrome *chrome, char phase, struct chrome_track track,
		       const char *category, const char *name, guint64 time)
{
	close_event(chrome);
	put(chrome, "%s\n{\"ph\":\"%c\",\"pid\":%u,\"tid\":%u,\"cat\":\"%s\",\"name\":",
	    chrome->events++ ? "," : "", phase, track.pid, track.tid, category);
	put_text(chrome, name);
	put_microseconds(chrome, "ts", trace_elapsed(chrome->trace, time));
}

void chrome_begin(struct chrome *chrome)
{
	put(chrome, "{\"displayTimeUnit\":\"ns\",\"traceEvents\":[");
}

void chrome_end(struct chrome *chrome, const GPtrArray *notes)
{
	close_event(chrome);
	put(chrome, "\n],\"otherData\":{\"start_ns\":\"%" G_GUINT64_FORMAT "\",\"notes\":[",
	    chrome->trace->start);
	for (guint i = 0; i < notes->len; i++) {
		put(chrome, "%s", i ? "," : "");
		put_text(chrome, notes->pdata[i]);
	}
	put(chrome, "]}}\n");
}

void chrome_span(struct chrome *chrome, struct chrome_track track, const char *category,
		 const char *name, guint64 begin, guint64 end)
{
	open_event(chrome, 'X', track, category, name, begin);
	put_microseconds(chrome, "dur",
			 trace_elapsed(chrome->trace, MAX(begin, end)) -
				 trace_elapsed(chrome->trace, begin));
}

void chrome_instant(struct chrome *chrome, struct chrome_track track, const char *category,
		    const char *name, guint64 time)
{
	open_event(chrome, 'i', track, category, name, time);
	put(chrome, ",\"s\":\"t\"");
}

/* Counters belong to a process, and are known by the event's name and each argument's. */
void chrome_counters(struct chrome *chrome, struct chrome_track track, guint64 time)
{
	char name[16];

	g_snprintf(name, sizeof(name), "%u", track.tid);
	open_event(chrome, 'C', track, "counter", name, time);
}

void chrome_colour(struct chrome *chrome, const char *name)
{
	put(chrome, ",\"cname\":\"%s\"", name);
}

static void put_key(struct chrome *chrome, const char *key)
{
	(void)fputs(chrome->arguments++ ? "," : ",\"args\":{", chrome->file);
	put_text(chrome, key);
	putc_unlocked(':', chrome->file);
}

void chrome_text(struct chrome *chrome, const char *key, const char *text)
{
	if (!text)
		return;
	put_key(chrome, key);
	put_text(chrome, text);
}

void chrome_integer(struct chrome *chrome, const char *key, gint64 value)
{
	put_key(chrome, key);
	put(chrome, "%" G_GINT64_FORMAT, value);
}

/* Without "bp", the head of an arrow would wait for the next span on its track. */
void chrome_arrow(struct chrome *chrome, struct chrome_track from, struct chrome_track to,
		  const char *category, guint64 time)
{
	open_event(chrome, 's', from, category, category, time);
	put(chrome, ",\"id\":%" G_GUINT64_FORMAT, ++chrome->flows);
	open_event(chrome, 'f', to, category, category, time);
	put(chrome, ",\"id\":%" G_GUINT64_FORMAT ",\"bp\":\"e\"", chrome->flows);
}

void chrome_name_thread(struct chrome *chrome, struct chrome_track track, const char *name)
{
	open_event(chrome, 'M', track, "__metadata", "thread_name", 0);
	chrome_text(chrome, "name", name);
}

void chrome_name_process(struct chrome *chrome, guint32 pid, const char *name)
{
	open_event(chrome, 'M', (struct chrome_track){ pid, pid }, "__metadata", "process_name", 0);
	chrome_text(chrome, "name", name);
}
