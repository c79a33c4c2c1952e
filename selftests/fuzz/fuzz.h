/* SPDX-License-Identifier: GPL-2.0-only */
/* libFuzzer's interface, whose own header is for C++ alone. */
#ifndef APPFP_FUZZ_H
#define APPFP_FUZZ_H

#include <glib.h>
#include <stdint.h>

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size);
size_t LLVMFuzzerCustomMutator(uint8_t *data, size_t size, size_t most, unsigned int seed);
size_t LLVMFuzzerMutate(uint8_t *data, size_t size, size_t most);

/* appfp-read's main(), under the name that the build gives it. */
int reader_main(int argc, char **argv);

#endif
