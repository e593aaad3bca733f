package dev.quern.back.simd.emit;

import dev.quern.ir.Builder;
import dev.quern.ir.Cloner;
import dev.quern.ir.Function;
import dev.quern.ir.Module;
import dev.quern.ir.Op;
import dev.quern.ir.Type;
import dev.quern.ir.Value;
import dev.quern.transform.Pass;

import java.util.List;
import java.util.Objects;

/** Runs the work-groups with x86's modes that take subnormal operands and results as zero. */
public final class FlushingMode implements Pass {
    private static final int BOTH_MODES = 0x8040;

    /**
     * Moves the entry point's body into a function that the entry point calls with the modes set.
     */
    @Override
    public boolean run(Module module) {
        Function entry = Objects.requireNonNull(module.function(Vectorizer.ENTRY));
        Function body = Cloner.declareLike(entry, module, "groups");
        body.traits().add(Function.Trait.NO_INLINE);
        new Cloner(body).copyBody(entry);
        entry.removeBlocks(_ -> true);

        Function save =
                module.addFunction("llvm.x86.sse.stmxcsr", Type.VOID, List.of(Environment.POINTER));
        Function set =
                module.addFunction("llvm.x86.sse.ldmxcsr", Type.VOID, List.of(Environment.POINTER));
        var b = new Builder(entry.addBlock());
        Value before = b.alloca(4, 4);
        Value during = b.alloca(4, 4);
        b.call(save, before);
        b.store(during, b.op(Op.OR, b.load(Type.I32, before, 4), BOTH_MODES), 4);
        b.call(set, during);
        b.call(body, entry.params());
        b.call(set, before);
        b.ret();
        return true;
    }
}
