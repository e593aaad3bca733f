package dev.quern.front.llvm;

import dev.quern.builtin.Signature;
import dev.quern.builtin.table.Builtins;
import dev.quern.intel.igc.IgcCalls;
import dev.quern.ir.Function;
import dev.quern.ir.Linkage;
import dev.quern.ir.Module;
import dev.quern.ir.syntax.FunctionSyntax;
import dev.quern.ir.syntax.ModuleSyntax;

import java.util.LinkedHashMap;
import java.util.Map;
import java.util.Set;

/** Gives linkage to what an imported module shares with those it is linked to. */
final class SharedSymbols {
    private SharedSymbols() {}

    /** LLVM's functions. Definitions count as inline, since C++ repeats them between modules. */
    static Map<String, Linkage> of(ModuleSyntax syntax) {
        var shared = new LinkedHashMap<String, Linkage>();
        for (FunctionSyntax fn : syntax.functions()) {
            Set<String> words = fn.attributes();
            if (words.contains("internal") || words.contains("private")) continue;
            Linkage.Kind kind = fn.blocks().isEmpty() ? Linkage.Kind.IMPORTED : Linkage.Kind.INLINE;
            shared.put(fn.name(), new Linkage(kind, fn.name()));
        }
        return shared;
    }

    /** Builtins and intrinsics get no linkage, so one that Quern lacks is an error at its call. */
    static void mark(Map<String, Linkage> shared, Module module, Builtins builtins) {
        for (Map.Entry<String, Linkage> symbol : shared.entrySet()) {
            String name = symbol.getKey();
            Function fn = module.function(name);
            if (fn == null ? module.global(name) != null : canShare(fn, builtins))
                module.linkage().put(name, symbol.getValue());
        }
    }

    private static boolean canShare(Function fn, Builtins builtins) {
        return !fn.isKernel()
                && !LlvmImport.hasUnusualSignature(fn)
                && !(fn.isDeclaration() && isBuiltin(fn, builtins));
    }

    private static boolean isBuiltin(Function fn, Builtins builtins) {
        Signature signature = Signature.of(fn.name());
        String name = signature == null ? fn.name() : signature.name();
        return name.startsWith("__")
                || name.contains(".")
                || builtins.has(name)
                || IgcCalls.staysACall(fn);
    }
}
