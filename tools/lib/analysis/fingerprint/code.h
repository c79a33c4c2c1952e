/* SPDX-License-Identifier: GPL-2.0-only */
/*
 * Where in its own code a program was sampled. With no PMU, nothing else tells two programs apart
 * while they only compute. A file is known by its build ID, and never by its name.
 */
#ifndef APPFP_ANALYSIS_FINGERPRINT_CODE_H
#define APPFP_ANALYSIS_FINGERPRINT_CODE_H

#include "analysis/fingerprint/run.h"
#include "model/causes/causes.h"

enum code_likeness {
	CODE_UNKNOWN, /* a run has no sample in its own code */
	CODE_SAME,
	CODE_OTHER, /* another program, another build, or another part of the same one */
};

/* Gives a run the hottest pages of the causes' samples. It opens no file. */
void code_describe(const struct causes *causes, struct run *run);

enum code_likeness code_compare(const struct run *enrolled, const struct run *seen);

#endif
