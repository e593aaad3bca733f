package dev.quern.transform.call.rules;

import dev.quern.abi.AddressSpace;
import dev.quern.analysis.Dominators;
import dev.quern.builtin.IrTypes;
import dev.quern.builtin.type.CType;
import dev.quern.builtin.type.PointerType;
import dev.quern.ir.Block;
import dev.quern.ir.Builder;
import dev.quern.ir.Flags;
import dev.quern.ir.Inst;
import dev.quern.ir.Type;
import dev.quern.ir.Value;

import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;

/**
 * Makes one sincos of a function's sin, cos and sincos calls on a value. All three have the same
 * error bound.
 */
public final class SinCos {
    private final Map<Value, List<Call>> byAngle = new LinkedHashMap<>();

    /** Takes note of a call, if it is of the kind. Calls must come in reverse postorder. */
    public void add(Call call) {
        String name = call.name();
        if (!name.equals("sin") && !name.equals("cos") && !name.equals("sincos")) return;
        if (call.type().bits() == 16) return;
        byAngle.computeIfAbsent(call.argument(0), _ -> new ArrayList<>()).add(call);
    }

    /** Merges what can be, and returns the calls that are gone. */
    public List<Call> merge() {
        var merged = new ArrayList<Call>();
        Dominators dominators = null;
        for (List<Call> calls : byAngle.values()) {
            Call first = calls.getFirst();
            CType real = first.overload().result();
            CType slot = PointerType.to(real, AddressSpace.PRIVATE);
            if (!sharesWork(calls) || !first.canCall("sincos", real, slot)) continue;
            if (dominators == null) dominators = new Dominators(first.inst().parent().function());
            Builder b = builderAheadOf(calls, dominators);
            Type type = first.type();
            int alignment = IrTypes.alignment(type);
            Inst cosine = b.alloca(alignment, alignment);
            Inst sine = b.call(first.declare("sincos", real, slot), first.argument(0), cosine);
            replace(calls, sine, b.load(type, cosine, alignment));
            merged.addAll(calls);
        }
        return merged;
    }

    private static boolean sharesWork(List<Call> calls) {
        String first = calls.getFirst().name();
        for (Call call : calls) {
            if (!call.name().equals(first)) return true;
        }
        return first.equals("sincos") && calls.size() > 1;
    }

    /**
     * A builder at the calls' nearest common dominator, with the fast-math flags that they share.
     */
    private static Builder builderAheadOf(List<Call> calls, Dominators dominators) {
        Inst first = calls.getFirst().inst();
        Block block = first.parent();
        int flags = Flags.FAST;
        for (Call call : calls) {
            block = dominators.common(block, call.inst().parent());
            flags &= call.inst().flags();
        }
        Builder b = Builder.before(block == first.parent() ? first : block.terminator());
        b.setLocation(first.location());
        b.setMathFlags(flags);
        return b;
    }

    private static void replace(List<Call> calls, Value sine, Value cosine) {
        for (Call call : calls) {
            if (call.name().equals("sincos")) call.storeSecondResult(cosine);
            call.remark("merged " + call.name() + "(x) into one sincos(x)");
            call.inst().replaceWith(call.name().equals("cos") ? cosine : sine);
        }
    }
}
