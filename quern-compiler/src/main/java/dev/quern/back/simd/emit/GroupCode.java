package dev.quern.back.simd.emit;

import dev.quern.back.simd.plan.FaultSite;
import dev.quern.ir.Module;

import java.util.List;
import java.util.Set;

/**
 * A vectorized kernel.
 *
 * @param recordedReads the reads that have a record, in order of index
 * @param usesTable whether it reads the worker's allocation table
 * @param hasBarriers whether each chunk of a group needs a frame of its own
 * @param savedSize the bytes that one chunk keeps across barriers
 * @param prefersTiles whether groups that the device cuts should be square rather than long
 * @param groupOrder the dimensions in a group's number, from the fastest to the slowest
 * @param scattered the numbers of the allocations that a gather or a scatter is known to touch
 */
public record GroupCode(
        Module module,
        List<FaultSite> sites,
        List<FaultSite> recordedReads,
        boolean usesTable,
        boolean hasBarriers,
        long savedSize,
        boolean prefersTiles,
        List<Integer> groupOrder,
        Set<Integer> scattered) {}
