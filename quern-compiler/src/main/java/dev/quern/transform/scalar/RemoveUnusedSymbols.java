package dev.quern.transform.scalar;

import dev.quern.analysis.CallGraph;
import dev.quern.ir.Block;
import dev.quern.ir.Function;
import dev.quern.ir.Global;
import dev.quern.ir.Inst;
import dev.quern.ir.Module;
import dev.quern.transform.Pass;

import java.util.ArrayDeque;
import java.util.HashSet;
import java.util.List;
import java.util.Set;

/** Removes the functions and globals that no entry point reaches. */
public final class RemoveUnusedSymbols implements Pass {
    /** The kernels or, in a module that has none, all definitions that are not the library's. */
    public static List<Function> entryPoints(Module module) {
        List<Function> kernels = module.kernels();
        if (!kernels.isEmpty()) return kernels;
        List<Function> definitions = module.functions();
        definitions.removeIf(fn -> fn.isDeclaration() || fn.has(Function.Trait.LIBRARY));
        return definitions.isEmpty() ? module.functions() : definitions;
    }

    @Override
    public boolean run(Module module) {
        List<Function> reached = CallGraph.calleesFirst(entryPoints(module));
        Set<Function> functions = new HashSet<>(reached);
        Set<Global> globals = usedGlobals(reached);
        boolean changed =
                functions.size() < module.functions().size()
                        || globals.size() < module.globals().size();
        for (Function fn : module.functions()) {
            if (!functions.contains(fn)) module.remove(fn);
        }
        for (Global global : module.globals()) {
            if (!globals.contains(global)) module.remove(global);
        }
        return changed;
    }

    private static Set<Global> usedGlobals(List<Function> functions) {
        var pending = new ArrayDeque<Global>();
        for (Function fn : functions) {
            for (Block block : fn.blocks()) {
                for (Inst inst : block) {
                    for (int i = 0; i < inst.operandCount(); i++) {
                        if (inst.operand(i) instanceof Global global) pending.push(global);
                    }
                }
            }
        }
        var used = new HashSet<Global>();
        while (!pending.isEmpty()) {
            Global global = pending.pop();
            if (!used.add(global)) continue;
            for (Global.Address address : global.addresses()) pending.push(address.target());
        }
        return used;
    }
}
