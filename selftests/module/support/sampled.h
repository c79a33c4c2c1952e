/* SPDX-License-Identifier: GPL-2.0-only */
/* What appfp-read says of the samples in the file "trace". */
#ifndef SUPPORT_SAMPLED_H
#define SUPPORT_SAMPLED_H

#include <stdbool.h>
#include "report.h"

/* A row of --samples --csv, as far as its columns are fixed. */
struct sampled {
	unsigned long long time;
	char event[64];
	int pid;
	char clock[16];
	unsigned long long ip; /* 0 if the column is empty */
};

struct samples {
	struct sampled *at;
	size_t count;
};

/* It fails the test unless the header is the promised one and the rows are in time order. */
struct samples read_samples(void);

/* The rows of --samples --top, with these arguments, for the first event. */
json_t *read_top(const char *arguments);
/* A function's share of the samples that fell in files whose paths hold `file`. NULL is no name. */
double share_of(const json_t *top, const char *file, const char *function);

/* Keeps an emulator's slow interrupts from lowering the highest rate of samples. */
void allow_slow_samples(void);

#endif
