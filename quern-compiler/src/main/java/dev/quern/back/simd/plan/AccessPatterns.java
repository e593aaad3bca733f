package dev.quern.back.simd.plan;

import dev.quern.abi.AddressSpace;
import dev.quern.analysis.Affine;
import dev.quern.analysis.Loop;
import dev.quern.ir.Block;
import dev.quern.ir.Flags;
import dev.quern.ir.Inst;
import dev.quern.ir.Type;

import org.jspecify.annotations.Nullable;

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

    /** Whether the lanes of an access lie too far apart, or too freely, for a wide one. */
    public static boolean isScattered(Inst access, LaneAnalysis analysis) {
        if (!Pointee.isAccess(access) || access.has(Flags.CHECK_ONLY)) return false;
        if (shapeOf(access, analysis).isUniform()) return false;
        if (analysis.rules().spaceOf(access.operand(0)) == AddressSpace.PRIVATE) return true;
        Run run = runOf(access, analysis, analysis.target().variant().lanes());
        return run == null || run.isSparse();
    }

    /** The shape of an access's offsets in its allocation. */
    static Shape shapeOf(Inst access, LaneAnalysis analysis) {
        Pointee address = Pointee.of(access);
        Shape origin = analysis.shapes().at(address.origin(), access.parent());
        Shape offset = analysis.shapes().at(address.offset(), access.parent());
        return origin.isUniform() ? offset : Shape.likely(origin.stride() + offset.stride());
    }

    /** What moves for each lane. A vector that fits a word moves as one, as a scalar does. */
    static Type unitOf(Inst access) {
        Type type = access.accessType();
        Type element = type.bits() == 0 ? Type.I64 : type.element();
        int bytes = element.storeSize(64) * type.lanes();
        return type.isVector() && (bytes == 2 || bytes == 4)
                ? Type.integer(8 * bytes)
                : element.withLanes(type.lanes());
    }

    /** Null unless the lanes lie, or are likely to lie, at constant distances. */
    static @Nullable Run runOf(Inst access, LaneAnalysis analysis, int lanes) {
        Shape shape = shapeOf(access, analysis);
        Type unit = unitOf(access);
        if (!shape.isVarying())
            return shape.hasSmallStride()
                    ? Run.of(unit.element(), unit.lanes(), lanes, lane -> lane * shape.stride())
                    : null;
        Pointee address = Pointee.of(access);
        // The offsets of an access that looks its allocation up include that of its pointer.
        if (analysis.target().memory().of(address.origin()) == null) return null;
        LanePatterns.Pattern pattern = analysis.patterns().at(address.offset(), access.parent());
        return pattern == null
                ? null
                : Run.of(unit.element(), unit.lanes(), lanes, pattern::distance);
    }
}
