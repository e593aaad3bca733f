package dev.quern.transform.call.rules;

import dev.quern.builtin.library.Library;
import dev.quern.ir.Constant;
import dev.quern.ir.Value;

import org.jspecify.annotations.Nullable;

import java.util.ArrayList;
import java.util.List;

/** Computes a call on constants with the library's own body, so that folding changes no bit. */
final class Evaluation {
    private Evaluation() {}

    static @Nullable Value fold(Call call, Library library) {
        int count = call.inst().operandCount();
        // The work-item functions are the commonest calls on constants, and never have a value.
        if (count == 0 || call.name().startsWith("get_")) return null;
        boolean stores = call.argument(count - 1).type().isPointer();
        var arguments = new ArrayList<Constant>();
        for (int i = 0; i < (stores ? count - 1 : count); i++) {
            if (!(call.argument(i) instanceof Constant constant)) return null;
            arguments.add(constant);
        }
        List<Constant> results = library.evaluate(call.overload(), call.inst().flags(), arguments);
        if (results.isEmpty()) return null;
        if (stores) call.storeSecondResult(results.get(1));
        call.remark("evaluated " + call.name() + " on constants");
        return results.getFirst();
    }
}
