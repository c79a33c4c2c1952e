// SPDX-License-Identifier: GPL-2.0-only
/* What each CPU has. The model is the one whose family and model QEMU shows. */
#include <linux/moduleparam.h>
#include <asm/cpu_device_id.h>
#include <asm/intel-family.h>
#include "model.h"

/* Bits of IA32_PERF_CAPABILITIES. No model has LBR. */
#define PEBS_FORMAT(n) ((n) << 8 | 0xc0) /* trap-like, with the registers */
#define FULL_WIDTH BIT(13)
#define ADAPTIVE_PEBS (PEBS_FORMAT(4) | BIT(14))
#define METRICS BIT(15)

#define CORE_TYPE_SMALL 0x20
#define CORE_TYPE_BIG 0x40
#define ZEN4_IBS_CAPS 0xbff

/* At most this many general counters. */
static unsigned int counters = MAX_GENERAL;
module_param(counters, uint, 0444);

/* The PMU is as hypervisors show it: with no PEBS, IBS, slots counter or metrics register. */
static bool virtual;
module_param(virtual, bool, 0444);

/* A bit for each CPU of a hybrid that is a small core. */
static unsigned long small_cores = 0xaa;
module_param(small_cores, ulong, 0444);

struct cpu_model pmumodel_cpu;

static struct cpu_model __init find_model(void)
{
	const struct vendor *intel = &pmumodel_intel;

	if (boot_cpu_data.x86_vendor == X86_VENDOR_AMD)
		return (struct cpu_model){ &pmumodel_amd, ZEN4, 6 };
	switch (boot_cpu_data.x86_vfm) {
	case INTEL_ICELAKE_X:
		return (struct cpu_model){ intel, ICE_LAKE, 8, 4, ADAPTIVE_PEBS | METRICS };
	case INTEL_SAPPHIRERAPIDS_X:
		return (struct cpu_model){ intel, GOLDEN_COVE, 8, 4, ADAPTIVE_PEBS | METRICS };
	case INTEL_ALDERLAKE:
		return (struct cpu_model){ intel, GOLDEN_COVE, 6, 3, ADAPTIVE_PEBS, true };
	}
	return (struct cpu_model){ intel, SKYLAKE, 4, 3, PEBS_FORMAT(3) };
}

static bool is_big_core(unsigned int cpu)
{
	return pmumodel_cpu.hybrid && !(small_cores & BIT(cpu));
}

u8 pmumodel_core_type(void)
{
	return is_big_core(smp_processor_id()) ? CORE_TYPE_BIG : CORE_TYPE_SMALL;
}

void pmumodel_cpuid(u32 leaf, u32 *a, u32 *b, u32 *c, u32 *d)
{
	const struct cpu_model *cpu = &pmumodel_cpu;
	bool old = cpu->design == SKYLAKE;

	cpuid_count(leaf, 0, a, b, c, d);
	switch (leaf) {
	case 0xa: /* the number of architectural events, 48 bits, the counters and the version */
		*a = (old ? 7 : 8) << 24 | 48 << 16 | cpu->general << 8 | (old ? 4 : 5);
		*b = old || cpu->fixed == 4 ? 0 : BIT(7); /* no architectural slots event */
		*c = old ? 0 : BIT(cpu->fixed) - 1;
		*d = (old ? 0 : BIT(15)) | 48 << 5 | cpu->fixed; /* bit 15: no AnyThread */
		break;
	case EXT_PERFMON_DEBUG_FEATURES:
		*b = cpu->general;
		break;
	case IBS_CPUID_FEATURES:
		*a = ZEN4_IBS_CAPS;
		break;
	}
}

static void __init announce(bool has, int feature)
{
	if (!has)
		return;
	set_cpu_cap(&boot_cpu_data, feature);
	set_cpu_cap(&cpu_data(0), feature);
	set_bit(feature, (unsigned long *)cpu_caps_set);
}

static void __init announce_features(bool intel)
{
	announce(intel, X86_FEATURE_ARCH_PERFMON);
	announce(intel, X86_FEATURE_PDCM);
	announce(intel && !virtual, X86_FEATURE_DS);
	announce(intel && !virtual, X86_FEATURE_DTES64);
	announce(intel && !virtual, X86_FEATURE_PEBS);
	announce(pmumodel_cpu.hybrid, X86_FEATURE_HYBRID_CPU);
	announce(!intel, X86_FEATURE_PERFCTR_CORE);
	announce(!intel, X86_FEATURE_PERFMON_V2);
	announce(!intel && !virtual, X86_FEATURE_IBS);
}

static void __init reset_core(unsigned int cpu, bool intel)
{
	struct core *c = per_cpu_ptr(&pmumodel_cores, cpu);
	u64 general;

	c->general = pmumodel_cpu.general + 2 * is_big_core(cpu);
	c->fixed = pmumodel_cpu.fixed + is_big_core(cpu);
	general = BIT(c->general) - 1;
	c->present = general | (intel ? (BIT(c->fixed) - 1) << FIXED : BIT(IBS_COUNTER));
	c->global_ctrl = general;
	c->deadline = NEVER;
}

/* Linked ahead of the driver, whose own early_initcall looks for the features. */
static int __init choose_model(void)
{
	struct cpu_model *model = &pmumodel_cpu;
	int cpu;

	*model = find_model();
	model->general = clamp(counters, 1, model->general);
	if (virtual) {
		model->fixed = min(model->fixed, 3);
		model->capabilities = 0;
	}
	model->capabilities |= FULL_WIDTH;
	announce_features(model->vendor == &pmumodel_intel);
	for_each_possible_cpu(cpu)
		reset_core(cpu, model->vendor == &pmumodel_intel);
	return 0;
}
early_initcall(choose_model);
