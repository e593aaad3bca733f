package dev.quern.back.simd.emit;

import dev.quern.analysis.BlockOrder;
import dev.quern.ir.Block;
import dev.quern.ir.Builder;
import dev.quern.ir.Flags;
import dev.quern.ir.Function;
import dev.quern.ir.Inst;
import dev.quern.ir.Module;
import dev.quern.ir.Op;
import dev.quern.ir.Type;
import dev.quern.ir.Value;
import dev.quern.transform.Pass;

import java.util.ArrayList;
import java.util.List;

/**
 * Keeps the steps of a long float sum between the bounds checks that they were written between.
 * LLVM sinks arithmetic past a check but leaves loads behind it, so an unrolled dot product would
 * load and spill all of its terms before it added the first.
 */
public final class PinSums implements Pass {
    /** How many blocks a chain may span before it is pinned. */
    private static final int LONGEST_CHAIN = 3;

    /** Uses its argument, and makes no code. */
    private static final String PIN = "llvm.fake.use";

    @Override
    public boolean run(Module module) {
        boolean changed = false;
        for (Function fn : List.copyOf(module.functions())) {
            if (fn.isDeclaration()) continue;
            var spanned = new int[fn.valueLimit()];
            var pinned = new ArrayList<Inst>();
            for (Block block : BlockOrder.reversePostorder(fn)) {
                for (Inst inst : block) {
                    if (!isStep(inst)) continue;
                    int blocks = 0;
                    for (Value operand : inst.operands()) {
                        if (operand instanceof Inst step && isStep(step))
                            blocks =
                                    Math.max(
                                            blocks,
                                            spanned[step.id()] + (step.parent() == block ? 0 : 1));
                    }
                    if (blocks >= LONGEST_CHAIN && goesOnPastCheck(inst)) pinned.add(inst);
                    else spanned[inst.id()] = blocks;
                }
            }
            for (Inst step : pinned)
                Builder.before(step.parent().terminator()).call(pin(module), step);
            changed |= !pinned.isEmpty();
        }
        return changed;
    }

    private static boolean isStep(Inst inst) {
        return inst.type().isVector()
                && inst.type().isFloat()
                && inst.type().bits() >= Float.SIZE
                && inst.op().kind() == Op.Kind.ARITHMETIC;
    }

    private static boolean goesOnPastCheck(Inst step) {
        return step.parent().terminator().has(Flags.LIKELY)
                && step.users().stream()
                        .allMatch(user -> user.parent() != step.parent() && isStep(user));
    }

    private static Function pin(Module module) {
        Function known = module.function(PIN);
        if (known != null) return known;
        Function declared = module.addFunction(PIN, Type.VOID, List.of());
        declared.traits().add(Function.Trait.VARIADIC);
        return declared;
    }
}
