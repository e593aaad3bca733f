package dev.quern.runtime.core;

import dev.quern.analysis.CallGraph;
import dev.quern.ir.Function;
import dev.quern.ir.Inst;
import dev.quern.ir.Location;
import dev.quern.runtime.spi.KernelFault;

import org.jspecify.annotations.Nullable;

import java.util.List;

/**
 * Finds the calls that led to a fault in a function that was not inlined. Compiled code keeps no
 * stack of them, so they come from the program's text, as far as each function has one caller.
 */
final class Callers {
    private Callers() {}

    static KernelFault addTo(KernelFault fault, Function kernel) {
        Location location = fault.location();
        if (location == null) return fault;
        List<Function> functions = CallGraph.calleesFirst(List.of(kernel));
        Function callee = holderOf(location.outermost(), functions);
        if (callee == null || callee == kernel) return fault;
        while (callee != kernel) {
            List<Inst> calls = callsOf(callee, functions);
            if (calls.size() != 1) return fault.at(location.within(callee.name(), null));
            Inst call = calls.getFirst();
            if (call.location() != null) location = location.within(callee.name(), call.location());
            callee = call.parent().function();
        }
        return fault.at(location);
    }

    /** Null unless there is just one: a macro can define several functions at one place. */
    private static @Nullable Function holderOf(Location place, List<Function> functions) {
        Function holder = null;
        for (Function fn : functions) {
            for (Inst inst : fn.instructions()) {
                if (!place.equals(inst.location())) continue;
                if (holder != null) return null;
                holder = fn;
                break;
            }
        }
        return holder;
    }

    private static List<Inst> callsOf(Function callee, List<Function> functions) {
        return functions.stream()
                .flatMap(fn -> CallGraph.calls(fn).stream())
                .filter(call -> call.callee() == callee)
                .toList();
    }
}
