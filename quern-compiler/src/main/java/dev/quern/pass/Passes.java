package dev.quern.pass;

import dev.quern.library.Library;
import dev.quern.options.Features;

import org.jspecify.annotations.Nullable;

import java.util.List;

/** Finds passes by the names that {@code quern opt} takes. */
public final class Passes {
    private Passes() {}

    private static List<Pass> all() {
        return List.of(
                new PromoteLocals(),
                new SplitLocals(),
                new InlineCalls(),
                new Simplify(),
                new SimplifyCalls(new Library(Features.ALL), Remarks.NONE),
                new NumberValues(),
                new RemoveDeadCode(),
                new RemoveUnusedSymbols(),
                new SimplifyCfg(),
                new HoistInvariants(),
                new UnrollLoops(),
                new Scalarize(),
                new FlushSubnormals(),
                new FixIrreducible());
    }

    public static List<String> names() {
        return all().stream().map(Pass::name).toList();
    }

    /** The pass of this name, or null. */
    public static @Nullable Pass named(String name) {
        for (Pass pass : all()) {
            if (pass.name().equals(name)) return pass;
        }
        return null;
    }
}
