package dev.quern.back.llvm;

import dev.quern.builtin.Overload;
import dev.quern.builtin.library.Library;
import dev.quern.intel.igc.IgcProfile;
import dev.quern.ir.Module;
import dev.quern.ir.text.IrPrinter;
import dev.quern.options.BuildOptions;
import dev.quern.options.Flag;
import dev.quern.transform.PassDriver;
import dev.quern.transform.Steps;
import dev.quern.transform.pipeline.Pipeline;

import org.jspecify.annotations.Nullable;

/**
 * Writes a program as SPIR-style LLVM IR: optimised, with builtins as calls by their mangled names.
 */
public final class LlvmExport {
    private LlvmExport() {}

    /**
     * The text of a module, which is changed on the way.
     *
     * @param profile what the output must keep within, if anything
     * @throws TargetException if the module does something that has no spelling in SPIR
     */
    public static String write(
            Module module, BuildOptions options, Library library, @Nullable IgcProfile profile) {
        new PassDriver().run(steps(library, profile), module);
        return IrPrinter.printForExport(module, options.has(Flag.DEBUG_INFO));
    }

    public static Steps steps(Library library, @Nullable IgcProfile profile) {
        var legalize = new LegalizeForLlvm(library.builtins(), profile);
        return Pipeline.forDriver(library, LlvmExport::isStandard, legalize);
    }

    /** Whether an OpenCL driver has this builtin. Clang expands its own, and few have Arm's. */
    private static boolean isStandard(Overload overload) {
        if (overload.name().startsWith("arm_")) return false;
        return !overload.name().startsWith("__") || overload.mangledName().equals(overload.name());
    }
}
