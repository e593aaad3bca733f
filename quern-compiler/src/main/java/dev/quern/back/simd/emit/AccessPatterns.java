package dev.quern.back.simd.emit;

import dev.quern.abi.AddressSpace;
import dev.quern.analysis.Affine;
import dev.quern.analysis.Loop;
import dev.quern.back.simd.plan.Pointee;
import dev.quern.back.simd.plan.Shape;
import dev.quern.ir.Block;
import dev.quern.ir.Flags;
import dev.quern.ir.Inst;
import dev.quern.ir.Type;

/** Tells how the lanes of an access lie in memory, before any code is emitted for it. */
final class AccessPatterns {
    private AccessPatterns() {}

    /** The most elements between lanes for which one wide access pays. */
    static long widestStep(int components) {
        return Math.max(4, 2 * LaneBuilder.powerOfTwoAbove(components));
    }

    /**
     * Whether a loop has scattered accesses that step from one element to the next, and none to
     * vectors.
     */
    static boolean walksRows(Loop loop, Vectorizer.Analysis analysis) {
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
    static boolean isScattered(Inst access, Vectorizer.Analysis analysis) {
        if (!Pointee.isAccess(access) || access.has(Flags.CHECK_ONLY)) return false;
        Shape shape = analysis.shapes().at(Pointee.of(access).offset(), access.parent());
        if (analysis.rules().spaceOf(access.operand(0)) == AddressSpace.PRIVATE)
            return !shape.isUniform();
        Type type = access.accessType();
        return shape.isVarying()
                || Math.abs(shape.stride())
                        > widestStep(type.lanes()) * type.element().storeSize(64);
    }
}
