// SPDX-License-Identifier: GPL-2.0-only
/*
 * drive callret N          N times: call, call, return, return
 * drive phases FILE [LAPS] spin through FILE's phases, producing their events
 * drive default FILE       give FILE's first phase to all other tasks (/dev/null: nothing)
 *
 * FILE has a phase per line: MILLISECONDS [guest|stolen] EVENT..., such as "50 c0=2000 2c4=1.5".
 * An EVENT is CODE[:EXTRA]=RATE[@IP[,ADDRESS,LATENCY,SOURCE]], as pmumodel.h describes them. RATE
 * is per microsecond, LATENCY is in decimal and the rest in hex. Each mode prints the true totals.
 */
#include <err.h>
#include <fcntl.h>
#include <stdbool.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/ioctl.h>
#include <time.h>
#include <unistd.h>
#include "pmumodel.h"

enum {
	CALL = 0x02c4,
	RET = 0x08c4
};

struct phase {
	double ms;
	unsigned long request; /* the ioctl that spends its time, or 0 to spin */
	struct pmumodel_table *table;
};

static int device;
static struct pmumodel_rate totals[0x10000];
static size_t total_count;

static void ask(unsigned long what, void *arg)
{
	if (ioctl(device, what, arg))
		err(1, "/dev/pmumodel");
}

static int compare_events(const void *left, const void *right)
{
	const struct pmumodel_rate *a = left, *b = right;

	if (a->code != b->code)
		return a->code < b->code ? -1 : 1;
	return (a->extra > b->extra) - (a->extra < b->extra);
}

static void add_to_total(const struct pmumodel_rate *r)
{
	struct pmumodel_rate *sum = bsearch(r, totals, total_count, sizeof(*r), compare_events);

	if (sum) {
		sum->total += r->total;
		return;
	}
	if (total_count == sizeof(totals) / sizeof(*totals))
		errx(1, "there are too many events");
	for (sum = totals + total_count++; sum > totals && compare_events(r, sum - 1) < 0; sum--)
		sum[0] = sum[-1];
	*sum = *r;
}

static void print_event(const char *prefix, int digits, const struct pmumodel_rate *r)
{
	printf("%s%0*llx", prefix, digits, r->code);
	if (r->extra)
		printf(":%llx", r->extra);
}

static double now_ms(void)
{
	struct timespec t;

	clock_gettime(CLOCK_MONOTONIC, &t);
	return t.tv_sec * 1e3 + t.tv_nsec / 1e6;
}

/* Where the clock counts instructions, an emulator gets through no-ops faster than real time. */
static void dawdle(void)
{
	for (int i = 0; i < 10; i++)
		asm volatile(".rept 400; nop; .endr");
}

/* Each event has an IP of its own, so that a sample can be traced back to it. */
static void callret(size_t laps)
{
	struct pmumodel_event *e = calloc(laps, 4 * sizeof(*e));
	struct pmumodel_list list = { 4 * laps, (unsigned long)e };

	if (!e)
		err(1, "callret");
	for (size_t i = 0; i < list.n; i++)
		e[i] = (struct pmumodel_event){ .code = i % 4 < 2 ? CALL : RET,
						.ip = 0x400000 + 16 * i };
	ask(PMUMODEL_RETIRE, &list);
	for (size_t i = 0; i < list.n; i++) {
		add_to_total(&(struct pmumodel_rate){ .code = e[i].code, .total = 1 });
		if (e[i].records)
			printf("record %s ip %llx time %llu %llu\n",
			       e[i].code == CALL ? "CALL" : "RET", e[i].ip, e[i].before,
			       e[i].after);
	}
}

static bool parse_event(const char *word, struct pmumodel_rate *r)
{
	const char *value = strchr(word, '=');
	double rate;

	if (!value || sscanf(word, "%llx:%llx", &r->code, &r->extra) < 1 ||
	    sscanf(value, "=%lf@%llx,%llx,%llu,%llx", &rate, &r->ip, &r->load.address,
		   &r->load.latency, &r->load.source) < 1 ||
	    rate < 0)
		return false;
	r->per_ms = rate * 1000 + 0.5;
	return true;
}

static bool parse_word(const char *word, struct phase *p)
{
	if (!strcmp(word, "guest"))
		p->request = PMUMODEL_RUN_GUEST;
	else if (!strcmp(word, "stolen"))
		p->request = PMUMODEL_STEAL;
	else
		return p->table->n < PMUMODEL_MAX_RATES &&
		       parse_event(word, &p->table->rate[p->table->n++]);
	return true;
}

static size_t read_phases(const char *path, struct phase **phases)
{
	FILE *f = fopen(path, "r");
	char *line = NULL, *word;
	size_t n = 0, size;

	if (!f)
		err(1, "%s", path);
	while (getline(&line, &size, f) > 0) {
		struct phase *p;

		word = strtok(line, " \t\n");
		if (!word || *word == '#')
			continue;
		*phases = realloc(*phases, ++n * sizeof(*p));
		if (!*phases)
			err(1, "%s", path);
		p = *phases + n - 1;
		*p = (struct phase){ .table = calloc(1, sizeof(*p->table)) };
		if (!p->table)
			err(1, "%s", path);
		if (sscanf(word, "%lf", &p->ms) != 1)
			errx(1, "%s: '%s' is not a duration", path, word);
		while ((word = strtok(NULL, " \t\n")))
			if (!parse_word(word, p))
				errx(1, "%s: cannot use '%s'", path, word);
	}
	fclose(f);
	return n;
}

/* Puts a phase (NULL: silence) in force, and adds up the one that it ends. */
static void change(unsigned long whose, const struct phase *next)
{
	static struct pmumodel_table t;

	t.n = 0;
	if (next)
		memcpy(&t, next->table, PMUMODEL_TABLE_SIZE(next->table->n));
	ask(whose, &t);
	if (whose == PMUMODEL_RATES && !next)
		close(device); /* back to the default rates, not to silence */
	if (!t.n)
		return;
	printf("ended at_ms %.3f active_ns %llu", now_ms(), t.ns);
	for (size_t i = 0; i < t.n; i++) {
		add_to_total(&t.rate[i]);
		print_event(" ", 1, &t.rate[i]);
		printf("=%llu", t.rate[i].total);
	}
	putchar('\n');
}

static void run_phase(const struct phase *p)
{
	change(PMUMODEL_RATES, p);
	if (p->request)
		return ask(p->request, (void *)(unsigned long)(p->ms * 1e6));
	for (double end = now_ms() + p->ms; now_ms() < end;)
		dawdle();
}

int main(int argc, char **argv)
{
	static char buffer[1 << 20]; /* no write() between phases */
	const char *mode = argc > 2 ? argv[1] : "";
	struct phase *phases = NULL;

	setvbuf(stdout, buffer, _IOFBF, sizeof(buffer));
	device = open("/dev/pmumodel", O_RDONLY);
	if (device < 0)
		err(1, "/dev/pmumodel");
	if (!strcmp(mode, "callret")) {
		callret(atol(argv[2]));
	} else if (!strcmp(mode, "default")) {
		read_phases(argv[2], &phases);
		change(PMUMODEL_DEFAULT, phases);
	} else if (!strcmp(mode, "phases")) {
		size_t n = read_phases(argv[2], &phases), laps = argc > 3 ? atol(argv[3]) : 1;

		for (size_t i = 0; i < n * laps; i++)
			run_phase(&phases[i % n]);
		change(PMUMODEL_RATES, NULL);
	} else {
		errx(2, "usage: drive callret N | phases FILE [LAPS] | default FILE");
	}
	for (size_t i = 0; i < total_count; i++) {
		if (!totals[i].total)
			continue;
		print_event("total r", 4, &totals[i]);
		printf(" %llu\n", totals[i].total);
	}
}
