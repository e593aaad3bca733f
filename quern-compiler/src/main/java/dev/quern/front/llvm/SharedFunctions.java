package dev.quern.front.llvm;

import dev.quern.builtin.Signature;
import dev.quern.builtin.table.Builtins;
import dev.quern.intel.igc.IgcCalls;
import dev.quern.ir.Function;
import dev.quern.ir.Linkage;
import dev.quern.ir.Module;
import dev.quern.ir.syntax.FunctionSyntax;
import dev.quern.ir.syntax.ModuleSyntax;

import java.util.Set;

/** Gives linkage to the functions that an imported module shares with those it is linked to. */
final class SharedFunctions {
    private SharedFunctions() {}

    /**
     * Definitions count as inline, since C++ repeats them from module to module. Builtins and
     * intrinsics get no linkage, so one that Quern lacks is still an error at its call.
     */
    static void mark(ModuleSyntax syntax, Module module, Builtins builtins) {
        for (FunctionSyntax written : syntax.functions()) {
            String name = written.name();
            Function fn = module.function(name);
            if (fn == null || fn.isKernel() || LlvmImport.hasUnusualSignature(fn)) continue;
            if (!fn.isDeclaration()) {
                Set<String> words = written.attributes();
                if (!words.contains("internal") && !words.contains("private"))
                    module.linkage().put(name, new Linkage(Linkage.Kind.INLINE, name));
            } else if (!isBuiltin(fn, builtins)) {
                module.linkage().put(name, new Linkage(Linkage.Kind.IMPORTED, name));
            }
        }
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
