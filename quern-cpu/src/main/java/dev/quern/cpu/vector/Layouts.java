package dev.quern.cpu.vector;

import dev.quern.abi.AddressSpace;
import dev.quern.cpu.plan.Pointee;
import dev.quern.ir.Inst;
import dev.quern.ir.Type;

/** Tells how the lanes of an access lie in memory, before any code is emitted for it. */
final class Layouts {
    private Layouts() {}

    /** The most elements between lanes for which one wide access pays. */
    static long widestStep(int components) {
        return Math.max(4, 2 * LaneBuilder.powerOfTwoAbove(components));
    }

    /** Whether an access usually takes one load or store for each lane. */
    static boolean isScattered(Inst access, Vectorizer.Analysis analysis) {
        if (!Pointee.isAccess(access)) return false;
        Shape shape = analysis.shapes().at(Pointee.of(access).offset(), access.parent());
        if (analysis.rules().spaceOf(access.operand(0)) == AddressSpace.PRIVATE)
            return !shape.isUniform();
        Type type = Pointee.accessedType(access);
        return shape.isVarying()
                || Math.abs(shape.stride())
                        > widestStep(type.lanes()) * type.element().storeSize(64);
    }
}
