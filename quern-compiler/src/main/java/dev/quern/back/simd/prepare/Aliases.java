package dev.quern.back.simd.prepare;

import dev.quern.analysis.Address;
import dev.quern.analysis.Loop;
import dev.quern.analysis.PointerOrigins;
import dev.quern.analysis.VariableAccess;
import dev.quern.back.simd.plan.Variant;
import dev.quern.ir.Block;
import dev.quern.ir.Function;
import dev.quern.ir.Inst;
import dev.quern.ir.Op;
import dev.quern.ir.Param;
import dev.quern.ir.Value;

import java.util.ArrayList;
import java.util.List;

/** What a launch adds to the knowledge of which accesses may touch the same byte. */
public final class Aliases {
    private static final int MOST_COMPARED = 200;

    private final PointerOrigins origins;
    private final boolean parametersAreApart;

    public Aliases(Function fn, Variant variant) {
        origins = new PointerOrigins(fn);
        parametersAreApart = variant.distinctBuffers() && fn.isKernel();
    }

    /** Whether an instruction is a load or a store that may be moved. */
    public static boolean isPlain(Inst inst) {
        return (inst.op() == Op.LOAD || inst.op() == Op.STORE) && VariableAccess.isPlain(inst);
    }

    /** A loop's loads and stores; none if it has other effects, or too many to compare in pairs. */
    static List<Inst> plainAccesses(Loop loop) {
        var accesses = new ArrayList<Inst>();
        for (Block block : loop.blocks()) {
            for (Inst inst : block) {
                if (isPlain(inst)) accesses.add(inst);
                else if (inst.hasEffects() && !inst.op().isTerminator()) return List.of();
            }
        }
        return accesses.size() > MOST_COMPARED ? List.of() : accesses;
    }

    public boolean mayOverlap(Inst a, Inst b) {
        Value origin = origins.of(a.operand(0));
        Value other = origins.of(b.operand(0));
        if (parametersAreApart
                && origin instanceof Param
                && other instanceof Param
                && !origin.equals(other)) return false;
        return Address.of(a.operand(0))
                .mayOverlap(
                        a.accessType().storeSize(64),
                        Address.of(b.operand(0)),
                        b.accessType().storeSize(64));
    }
}
