package dev.quern.transform.pipeline;

import dev.quern.builtin.library.Library;
import dev.quern.options.Features;
import dev.quern.transform.Pass;
import dev.quern.transform.Remarks;
import dev.quern.transform.call.InlineCalls;
import dev.quern.transform.call.SimplifyCalls;
import dev.quern.transform.flow.FixIrreducible;
import dev.quern.transform.flow.SimplifyCfg;
import dev.quern.transform.legalize.FlushSubnormals;
import dev.quern.transform.legalize.Scalarize;
import dev.quern.transform.loop.HoistInvariants;
import dev.quern.transform.loop.UnrollLoops;
import dev.quern.transform.memory.PromoteLocals;
import dev.quern.transform.memory.SplitLocals;
import dev.quern.transform.scalar.NumberValues;
import dev.quern.transform.scalar.RemoveDeadCode;
import dev.quern.transform.scalar.RemoveUnusedSymbols;
import dev.quern.transform.scalar.Simplify;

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
