package dev.quern.transform.legalize;

import dev.quern.ir.Builder;
import dev.quern.ir.Function;
import dev.quern.ir.Inst;
import dev.quern.ir.Value;
import dev.quern.transform.FunctionPass;

/** A pass that replaces instructions one at a time, and does not revisit the replacements. */
public interface InstructionPass extends FunctionPass {
    /** An equivalent of {@code inst}, built just ahead of it, or {@code inst} itself to keep it. */
    Value rewrite(Builder b, Inst inst);

    @Override
    default boolean run(Function fn) {
        boolean changed = false;
        for (Inst inst : fn.instructions()) {
            Value replacement = rewrite(Builder.before(inst), inst);
            if (replacement == inst) continue;
            inst.replaceWith(replacement);
            changed = true;
        }
        return changed;
    }
}
