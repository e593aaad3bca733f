package dev.quern.back.simd.plan;

import dev.quern.back.simd.isa.Processor;
import dev.quern.ir.Flags;
import dev.quern.ir.Inst;
import dev.quern.ir.Type;

/** What a kernel is compiled for. */
public record Target(
        Variant variant, MemoryPlan memory, Processor processor, boolean boundsChecks) {
    /** Whether a lane of an access may be out of bounds, and that is to be reported. */
    public boolean checks(Inst access) {
        // The library keeps coordinates inside an image.
        return boundsChecks
                && !access.has(Flags.PROVEN)
                && !(Pointee.of(access).origin().type() instanceof Type.Image);
    }
}
