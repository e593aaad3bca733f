package dev.quern.back.opencl;

import static org.lwjgl.util.spvc.Spv.*;

import dev.quern.ir.Constant;
import dev.quern.ir.Fences;
import dev.quern.ir.Value;

/**
 * How an atomic or a fence is ordered, in SPIR-V's terms.
 *
 * @param order the ordering bit of the memory semantics, or 0 for relaxed
 */
record Ordering(int order, int scope) {
    static final Ordering STRICT =
            new Ordering(SpvMemorySemanticsSequentiallyConsistentMask, SpvScopeDevice);
    static final Ordering RELAXED = new Ordering(0, SpvScopeDevice);
    static final int ALL_MEMORY =
            SpvMemorySemanticsWorkgroupMemoryMask | SpvMemorySemanticsCrossWorkgroupMemoryMask;

    /**
     * From a call's {@code memory_order} and {@code memory_scope} arguments, if it has them. The
     * strictest order serves for one that is not a constant.
     */
    static Ordering of(Call call, int orderAt, int scopeAt) {
        int bit =
                switch (orderAt < call.count() ? constant(call.value(orderAt)) : -1) {
                    case 0 -> 0;
                    case 2 -> SpvMemorySemanticsAcquireMask;
                    case 3 -> SpvMemorySemanticsReleaseMask;
                    case 4 -> SpvMemorySemanticsAcquireReleaseMask;
                    default -> SpvMemorySemanticsSequentiallyConsistentMask;
                };
        var ordering = new Ordering(bit, SpvScopeDevice);
        return scopeAt < call.count() ? ordering.withScope(call.value(scopeAt)) : ordering;
    }

    /** With a {@code memory_scope}. The widest serves for one that is not a constant. */
    Ordering withScope(Value memoryScope) {
        return new Ordering(
                order,
                switch (constant(memoryScope)) {
                    case 0 -> SpvScopeInvocation;
                    case 1 -> SpvScopeWorkgroup;
                    case 2 -> SpvScopeDevice;
                    case 4 -> SpvScopeSubgroup;
                    default -> SpvScopeCrossDevice;
                });
    }

    /** The semantics of a fence with these {@code CLK_..._MEM_FENCE} flags. */
    int semantics(Value fenceFlags) {
        if (!(fenceFlags instanceof Constant.Scalar flags)) return order | ALL_MEMORY;
        int semantics = order;
        if ((flags.bits() & Fences.LOCAL) != 0) semantics |= SpvMemorySemanticsWorkgroupMemoryMask;
        if ((flags.bits() & Fences.GLOBAL) != 0)
            semantics |= SpvMemorySemanticsCrossWorkgroupMemoryMask;
        if ((flags.bits() & Fences.IMAGE) != 0) semantics |= SpvMemorySemanticsImageMemoryMask;
        return semantics;
    }

    private static int constant(Value value) {
        return value instanceof Constant.Scalar known ? (int) known.bits() : -1;
    }
}
