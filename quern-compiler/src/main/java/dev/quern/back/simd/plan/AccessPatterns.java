package dev.quern.back.simd.plan;

import dev.quern.abi.AddressSpace;
import dev.quern.analysis.Affine;
import dev.quern.analysis.Loop;
import dev.quern.ir.Block;
import dev.quern.ir.Flags;
import dev.quern.ir.Inst;
import dev.quern.ir.Type;

/** Tells how the lanes of an access lie in memory, before any code is emitted for it. */
public final class AccessPatterns {
    private AccessPatterns() {}

    /** The least power of two that is at least {@code number}, to which vectors are padded. */
    public static int powerOfTwoAbove(int number) {
        return Integer.highestOneBit(2 * number - 1);
    }

    /** The most elements between lanes that still count as close together. */
    static long widestStep(int components) {
        return Math.max(4, 2 * powerOfTwoAbove(components));
    }

    /**
     * Whether a loop has scattered accesses that step from one element to the next, and none to
     * vectors.
     */
    public static boolean walksRows(Loop loop, LaneAnalysis analysis) {
        if (!loop.children().isEmpty()) return false;
        boolean walks = false;
        for (Block block : loop.blocks()) {
            for (Inst inst : block) {
                if (!Pointee.isAccess(inst)) continue;
                Type type = inst.accessType();
                if (type.isVector()) return false;
                walks |=
                        analysis.rules().spaceOf(inst.operand(0)) != AddressSpace.PRIVATE
                                && isScattered(inst, analysis)
                                && Math.abs(
                                                Affine.stride(Pointee.of(inst).offset(), loop)
                                                        .orElse(0))
                                        == type.storeSize(64);
            }
        }
        return walks;
    }

    /** Whether an access usually takes one load or store for each lane. */
    public static boolean isScattered(Inst access, LaneAnalysis analysis) {
        if (!Pointee.isAccess(access) || access.has(Flags.CHECK_ONLY)) return false;
        Shape shape = analysis.shapes().at(Pointee.of(access).offset(), access.parent());
        if (analysis.rules().spaceOf(access.operand(0)) == AddressSpace.PRIVATE)
            return !shape.isUniform();
        Type type = access.accessType();
        if (shape.isVarying()) {
            Run run = analysis.patterns().runOf(access, type.element(), type.lanes());
            return run == null || run.isSparse();
        }
        return Math.abs(shape.stride()) > widestStep(type.lanes()) * type.element().storeSize(64);
    }
}
