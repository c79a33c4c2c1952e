// SPDX-License-Identifier: GPL-2.0-only
#include "graph.h"

#include "model/computation/gaps.h"
#include "util/text.h"

#include <sys/wait.h>

#define TIMES "\u00d7"

#define add(phrases, ...) g_ptr_array_add(phrases, g_strdup_printf(__VA_ARGS__))

static GPtrArray *begin(const char *name, guint64 count)
{
	GPtrArray *phrases = g_ptr_array_new_with_free_func(g_free);

	if (count > 1)
		add(phrases, "%s " TIMES "%" G_GUINT64_FORMAT, name, count);
	else
		add(phrases, "%s", name);
	return phrases;
}

static void add_unseen(GPtrArray *phrases, guint unseen)
{
	for (guint i = 0; i < COMP_UNSEEN_KINDS; i++)
		if (unseen & COMP_BIT(i))
			add(phrases, "%s", gaps_unseen[i].words);
}

static void add_failures(GPtrArray *phrases, const struct outline_node *node)
{
	int status = (int)label_process(node)->status;

	if (node->processes->len > 1)
		add(phrases, "%u failed", node->failed);
	else if (WIFSIGNALED(status))
		add(phrases, "killed by %s", text_signal(WTERMSIG(status)).text);
	else
		add(phrases, "exit status %d", WEXITSTATUS(status));
}

GPtrArray *label_node(const struct outline_node *node)
{
	const struct comp_process *process = label_process(node);
	GPtrArray *phrases = begin(process->name, node->processes->len);
	struct text_number time = text_duration((double)node->cpu_ns);

	if (node->processes->len == 1 && process->pid)
		add(phrases, "pid %u, %s CPU", process->pid, time.text);
	else
		add(phrases, "%s CPU", time.text);
	if (node->processes->len == 1 && process->threads->len > 1)
		add(phrases, "%u threads", process->threads->len);
	if (process->joined > APPFP_JOINED_FORK)
		add(phrases, "joined by %s", computation_reason(process->joined));
	if (node->failed)
		add_failures(phrases, node);
	if (node->read_files->len)
		add(phrases, "read %u file%s (%s)", node->read_files->len,
		    text_plural(node->read_files->len), text_bytes(node->read_bytes).text);
	add_unseen(phrases, node->unseen);
	return phrases;
}

GPtrArray *label_thing(const struct outline_thing *thing)
{
	const struct comp_object *object = thing->objects->pdata[0];
	GPtrArray *phrases = begin(thing->name, thing->objects->len);
	guint aliases = thing->objects->len == 1 && !object->service ? object->names->len : 0;

	if (object->kind == APPFP_OBJECT_FIFO)
		add(phrases, "a FIFO");
	else if (object->kind == APPFP_OBJECT_SHM)
		add(phrases, "shared memory");
	if (aliases > 2)
		add(phrases, "also %s and %u more", (char *)object->names->pdata[1], aliases - 2);
	else if (aliases == 2)
		add(phrases, "also %s", (char *)object->names->pdata[1]);
	add_unseen(phrases, thing->unseen);
	return phrases;
}

GPtrArray *label_link(const struct outline_link *link)
{
	/* The first three tell something that traffic does not. */
	static const struct {
		enum comp_use use;
		const char *word;
	} words[] = {
		{ COMP_LISTENED, "listened" },	 { COMP_MAPPED, "mapped" },
		{ COMP_LOCKED, "locked" },	 { COMP_ACCEPTED, "accepted" },
		{ COMP_CONNECTED, "connected" }, { COMP_CREATED, "created" },
		{ COMP_OPENED, "opened" },	 { COMP_INHERITED, "inherited" },
	};
	GPtrArray *phrases = g_ptr_array_new_with_free_func(g_free);

	if (link->traffic.written_bytes)
		add(phrases, "wrote %s", text_bytes(link->traffic.written_bytes).text);
	if (link->traffic.read_bytes)
		add(phrases, "read %s", text_bytes(link->traffic.read_bytes).text);
	for (guint i = 0; i < G_N_ELEMENTS(words); i++)
		if ((link->uses & COMP_BIT(words[i].use)) && (i < 3 || !phrases->len))
			add(phrases, "%s", words[i].word);
	if (!phrases->len)
		add(phrases, "held");
	return phrases;
}

GPtrArray *label_signal(const struct outline_signal *signal)
{
	return begin(text_signal(signal->first->number).text, signal->count);
}
