package dev.quern.vulkan.lower;

import dev.quern.analysis.KernelSummary;
import dev.quern.back.simd.plan.Waiting;
import dev.quern.builtin.library.Library;
import dev.quern.ir.Cloner;
import dev.quern.ir.Function;
import dev.quern.ir.Op;

/**
 * What a kernel's code leaves the device free to do.
 *
 * @param seesGroups whether the kernel can tell how its range is cut into groups
 * @param exchanges whether values pass between the work-items of a sub-group
 * @param mayLoop false only if its module is sure to have no loop
 * @param mayWait whether a work-item may loop until another has done something
 * @param libraryLocalMemory the bytes of local memory that builtins, and padding to words, add
 */
public record KernelTraits(
        boolean seesGroups,
        boolean usesSubGroups,
        boolean exchanges,
        boolean mayLoop,
        boolean mayWait,
        long libraryLocalMemory) {
    public static KernelTraits of(Function original, Library library) {
        Function kernel = Cloner.extractKernel(original);
        long declared = KernelSummary.of(kernel).localMemory(1);
        // The other builtins stay declarations, which are assumed to loop.
        library.link(kernel.module(), overload -> !isAboutWorkItems(overload.name()));
        var summary = KernelSummary.of(kernel);
        // Here the driver chooses the size, so asking for it counts as using sub-groups.
        boolean usesSubGroups = summary.seesSubGroups() || summary.usesAny(Op.MAX_SUB_GROUP_SIZE);
        boolean seesGroups = summary.seesGroups() || usesSubGroups;
        boolean mayLoop = summary.usesAny(Op.MEMCPY, Op.MEMSET, Op.ATOMIC_RMW);
        for (Function fn : summary.functions())
            mayLoop |= fn.isDeclaration() || !PollInLoops.cycleHeads(fn).isEmpty();
        library.link(kernel.module(), _ -> false);
        long needed = KernelSummary.of(kernel).localMemory(Integer.BYTES);
        boolean exchanges = summary.usesAny(Op.SUB_GROUP_SHUFFLE, Op.SUB_GROUP_BALLOT);
        return new KernelTraits(
                seesGroups,
                usesSubGroups,
                exchanges,
                mayLoop,
                Waiting.in(kernel) != Waiting.NEVER,
                needed - declared);
    }

    private static boolean isAboutWorkItems(String builtin) {
        return builtin.startsWith("get_")
                || builtin.contains("group")
                || builtin.contains("barrier");
    }
}
