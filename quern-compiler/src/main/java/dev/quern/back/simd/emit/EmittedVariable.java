package dev.quern.back.simd.emit;

import dev.quern.ir.Builder;
import dev.quern.ir.Constant;
import dev.quern.ir.Function;
import dev.quern.ir.Inst;
import dev.quern.ir.Type;
import dev.quern.ir.Value;

/** A mutable value in the code being built. Promotion to SSA removes it. */
final class EmittedVariable {
    private final Type type;
    private final Inst slot;

    /** Makes a variable that is zero on entry to the function. */
    EmittedVariable(Function fn, Type type) {
        this.type = type;
        var b = new Builder(fn.entry());
        slot = b.alloca(type.storeSize(64), 1);
        Inst following = slot.next();
        if (following != null) b.moveBefore(following);
        set(b, Constant.zero(type));
    }

    Value get(Builder b) {
        return b.load(type, slot, 1);
    }

    void set(Builder b, Value value) {
        b.store(slot, value, 1);
    }

    void clear(Builder b) {
        set(b, Constant.zero(type));
    }
}
