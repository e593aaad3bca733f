package dev.quern.transform.call;

import dev.quern.analysis.CallGraph;
import dev.quern.builtin.table.Builtins;
import dev.quern.builtin.type.CType;
import dev.quern.ir.Builder;
import dev.quern.ir.Function;
import dev.quern.ir.Inst;
import dev.quern.options.BuildOptions;
import dev.quern.transform.FunctionPass;
import dev.quern.transform.Remarks;
import dev.quern.transform.call.rules.Call;

/** Makes the calls that {@code --use-native} names go to the native forms, which only float has. */
public record UseNative(BuildOptions options, Builtins builtins, Remarks remarks)
        implements FunctionPass {
    @Override
    public boolean run(Function fn) {
        boolean changed = false;
        for (Inst inst : CallGraph.calls(fn)) {
            Call call = Call.of(inst, builtins);
            if (call == null || !options.usesNative(call.name())) continue;
            changed |= call.name().equals("sincos") ? split(call) : addPrefix(call);
        }
        return changed;
    }

    private boolean addPrefix(Call call) {
        String name = "native_" + call.name();
        CType[] parameters = call.overload().parameters().toArray(new CType[0]);
        if (!call.canCall(name, parameters)) return false;
        call.inst().setCallee(call.declare(name, parameters));
        remarks.add(call.inst().location(), "rewrote " + call.name() + " to " + name);
        return true;
    }

    /** There is no native sincos. */
    private boolean split(Call call) {
        if (!call.canApply("native_sin") || !call.canApply("native_cos")) return false;
        String rewrite = "sincos to native_sin and native_cos";
        if (!options.usesNative("sin") || !options.usesNative("cos")) {
            remarks.add(
                    call.inst().location(), "--use-native=sin,cos,sincos would rewrite " + rewrite);
            return false;
        }
        Builder b = call.builder();
        Inst sine = call.apply(b, "native_sin", call.argument(0));
        call.storeSecondResult(call.apply(b, "native_cos", call.argument(0)));
        remarks.add(call.inst().location(), "rewrote " + rewrite);
        call.inst().replaceWith(sine);
        return true;
    }
}
