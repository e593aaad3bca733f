package dev.quern.cli;

import dev.quern.builtin.library.Library;
import dev.quern.intel.igc.ResolveIgcBuiltins;
import dev.quern.options.Features;
import dev.quern.transform.Form;
import dev.quern.transform.Pass;
import dev.quern.transform.Remarks;
import dev.quern.transform.Steps;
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
import dev.quern.transform.pipeline.Pipeline;
import dev.quern.transform.scalar.NumberValues;
import dev.quern.transform.scalar.RemoveDeadCode;
import dev.quern.transform.scalar.RemoveUnusedSymbols;
import dev.quern.transform.scalar.Simplify;

import java.util.ArrayList;
import java.util.List;

/** The passes that {@code quern opt} can run without a target, by name. */
final class GeneralPasses {
    static final String DEFAULT = "default";
    private static final String NONE = "none";
    private static final String LINK = "link";

    private GeneralPasses() {}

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
                new FixIrreducible(),
                new ResolveIgcBuiltins());
    }

    static List<String> names() {
        var names = new ArrayList<>(List.of(NONE, DEFAULT, LINK));
        for (Pass pass : all()) names.add(pass.name());
        return names;
    }

    /** Whether a name means the same with any target. */
    static boolean ignoresTarget(String name) {
        return names().contains(name) && !name.equals(DEFAULT) && !name.equals(LINK);
    }

    /** The steps that one of the {@link #names} stands for. */
    static Steps named(String name, Library library) {
        if (name.equals(DEFAULT)) return Pipeline.standard(library, library::link);
        var steps = new Steps();
        if (name.equals(LINK)) steps.add(LINK, library::link);
        for (Pass pass : all()) {
            if (pass.name().equals(name)) steps.add(pass).undoes(Form.values());
        }
        return steps;
    }
}
