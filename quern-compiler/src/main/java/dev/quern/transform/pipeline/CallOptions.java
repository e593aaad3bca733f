package dev.quern.transform.pipeline;

import dev.quern.builtin.library.Library;
import dev.quern.ir.Cloner;
import dev.quern.ir.Module;
import dev.quern.options.BuildOptions;
import dev.quern.options.Features;
import dev.quern.options.Flag;
import dev.quern.source.Diagnostic;
import dev.quern.source.IncludeResolver;
import dev.quern.source.Source;
import dev.quern.transform.PassDriver;
import dev.quern.transform.Remarks;
import dev.quern.transform.call.UseNative;
import dev.quern.transform.scalar.RemoveUnusedSymbols;

import java.util.List;

/** Carries out {@code --use-native} and {@code --remarks} on a program that has just been read. */
public final class CallOptions {
    private CallOptions() {}

    /**
     * Substitutes the native forms in place, so that every device and target sees them, and returns
     * the remarks. Those come from simplifying a copy: a back end may put off its own passes until
     * a launch, or run none.
     */
    public static List<Diagnostic> apply(
            Module module,
            BuildOptions options,
            Features features,
            List<Source> sources,
            IncludeResolver includes) {
        if (options.nativeFunctions().isEmpty() && !options.has(Flag.REMARKS)) return List.of();
        var library = new Library(features);
        Remarks remarks = Remarks.of(options, sources, includes);
        var driver = new PassDriver();
        driver.run(List.of(new UseNative(options, library.builtins(), remarks)), module);
        if (remarks.areWanted()) {
            Module copy = Cloner.extract(module, RemoveUnusedSymbols.entryPoints(module));
            driver.run(Pipeline.beforeLinking(library, remarks), copy);
        }
        return remarks.diagnostics();
    }
}
