package dev.quern.vulkan;

import dev.quern.back.vulkan.model.BoundsChecks;
import dev.quern.vulkan.lower.Extra;

import java.util.List;

/**
 * All that the compiler makes of one variant of a kernel.
 *
 * @param extras the arguments that follow those in the source
 * @param sites the faults that it can report, which are numbered from 1
 * @param notedReads the tolerated reads, in the order of their notes
 */
@SuppressWarnings("ArrayRecordComponent") // Never compared.
record ModuleCode(
        byte[] spirv,
        List<Extra> extras,
        List<BoundsChecks.Site> sites,
        List<BoundsChecks.Access> notedReads) {}
