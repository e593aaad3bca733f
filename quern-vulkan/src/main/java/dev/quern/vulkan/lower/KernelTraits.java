package dev.quern.vulkan.lower;

import dev.quern.abi.AddressSpace;
import dev.quern.analysis.CallGraph;
import dev.quern.builtin.library.Library;
import dev.quern.ir.Function;
import dev.quern.ir.Inst;
import dev.quern.ir.Module;
import dev.quern.ir.Type;
import dev.quern.ir.Value;

/**
 * What a kernel's code leaves the device free to do.
 *
 * @param seesGroups whether the kernel can tell how its range is cut into groups
 * @param mayLoop false only if its module is sure to have no loop
 * @param libraryLocalMemory the bytes of local memory that builtins, and padding to words, add
 */
public record KernelTraits(
        boolean seesGroups, boolean usesSubGroups, boolean mayLoop, long libraryLocalMemory) {
    /** Looks at a module that holds one kernel and what it calls, and changes it on the way. */
    public static KernelTraits of(Module module, Library library) {
        long declared = CallGraph.localMemory(module.kernels().getFirst(), 1);
        library.link(module, overload -> !isAboutWorkItems(overload.name()));
        boolean seesGroups = false;
        boolean usesSubGroups = false;
        boolean mayLoop = false;
        for (Function fn : module.functions()) {
            mayLoop |= fn.isDeclaration() || !PollInLoops.cycleHeads(fn).isEmpty();
            for (Inst inst : fn.instructions()) {
                switch (inst.op()) {
                    case LOCAL_ID, GROUP_ID, LOCAL_SIZE, ENQUEUED_LOCAL_SIZE, NUM_GROUPS, BARRIER ->
                            seesGroups = true;
                    case SUB_GROUP_ID,
                            SUB_GROUP_LOCAL_ID,
                            MAX_SUB_GROUP_SIZE,
                            SUB_GROUP_BARRIER,
                            SUB_GROUP_SHUFFLE,
                            SUB_GROUP_BALLOT ->
                            usesSubGroups = true;
                    case MEMCPY, MEMSET, ATOMIC_RMW -> mayLoop = true;
                    default -> {}
                }
                for (Value operand : inst.operands()) {
                    seesGroups |= operand.type().equals(Type.pointer(AddressSpace.LOCAL));
                }
            }
        }
        library.link(module, _ -> false);
        long needed = CallGraph.localMemory(module.kernels().getFirst(), Integer.BYTES);
        return new KernelTraits(
                seesGroups || usesSubGroups, usesSubGroups, mayLoop, needed - declared);
    }

    private static boolean isAboutWorkItems(String builtin) {
        return builtin.startsWith("get_")
                || builtin.contains("group")
                || builtin.contains("barrier");
    }
}
