/* SPDX-License-Identifier: GPL-2.0-only */
/* Force-included in arch/x86/events/, where it connects Linux's drivers to the model. */
#ifndef PMUMODEL_WIRING_H
#define PMUMODEL_WIRING_H
#include <linux/perf_event.h>
#include <asm/apic.h>
#include <asm/cpu.h>
#include <asm/msr.h>
#include <asm/processor.h>

int pmumodel_rdmsr(u32 msr, u64 *val);
int pmumodel_wrmsr(u32 msr, u64 val);
int pmumodel_wrmsr_on_cpu(unsigned int cpu, u32 msr, u32 lo, u32 hi);
u64 pmumodel_rdpmc(u32 index);
void pmumodel_cpuid(u32 leaf, u32 *a, u32 *b, u32 *c, u32 *d);
u8 pmumodel_core_type(void);
int pmumodel_register(struct pmu *pmu, const char *name, int type);
void pmumodel_apic_write(u32 reg, u32 val);

#undef cpu_feature_enabled
#undef rdmsr
#undef rdmsrl
#undef rdmsr_safe
#undef rdpmc
#undef rdpmcl
#define pmumodel_split(v, lo, hi) \
	({                        \
		u64 v_ = (v);     \
		(lo) = (u32)v_;   \
		(hi) = v_ >> 32;  \
	})
#define pmumodel_get(msr)                 \
	({                                \
		u64 r_;                   \
		pmumodel_rdmsr(msr, &r_); \
		r_;                       \
	})
#define rdmsr(msr, lo, hi) pmumodel_split(pmumodel_get(msr), lo, hi)
#define rdmsrl(msr, val) ((val) = pmumodel_get(msr))
#define rdmsrl_safe(msr, p) pmumodel_rdmsr(msr, p)
#define rdmsr_safe(msr, lo, hi)                    \
	({                                         \
		u64 s_;                            \
		int e_ = pmumodel_rdmsr(msr, &s_); \
		pmumodel_split(s_, *(lo), *(hi));  \
		e_;                                \
	})
#define wrmsr(msr, lo, hi) pmumodel_wrmsr(msr, (u64)(hi) << 32 | (u32)(lo))
#define wrmsr_safe(msr, lo, hi) wrmsr(msr, lo, hi)
#define wrmsrl(msr, val) pmumodel_wrmsr(msr, val)
#define wrmsrl_safe(msr, val) pmumodel_wrmsr(msr, val)
#define wrmsr_on_cpu(...) pmumodel_wrmsr_on_cpu(__VA_ARGS__)
#define rdpmc(index, lo, hi) pmumodel_split(pmumodel_rdpmc(index), lo, hi)
#define rdpmcl(index, val) ((val) = pmumodel_rdpmc(index))
#define cpuid(...) pmumodel_cpuid(__VA_ARGS__)
#define apic_write(reg, val) pmumodel_apic_write(reg, val)
#define pmumodel_leaf(leaf, n)                               \
	({                                                   \
		u32 r_[4];                                   \
		cpuid(leaf, &r_[0], &r_[1], &r_[2], &r_[3]); \
		r_[n];                                       \
	})
#define cpuid_eax(leaf) pmumodel_leaf(leaf, 0)
#define cpuid_ebx(leaf) pmumodel_leaf(leaf, 1)
#define perf_pmu_register(...) pmumodel_register(__VA_ARGS__)
#define get_this_hybrid_cpu_type() pmumodel_core_type()
/* The model announces its features after the kernel has patched the quick form of this test. */
#define cpu_feature_enabled(bit) boot_cpu_has(bit)
/* QEMU's APIC has no entry for IBS, and the model sends that NMI itself. */
#define setup_APIC_eilvt(...) 0
#endif
