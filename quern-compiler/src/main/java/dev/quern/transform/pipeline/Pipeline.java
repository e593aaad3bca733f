package dev.quern.transform.pipeline;

import dev.quern.builtin.Overload;
import dev.quern.builtin.library.Library;
import dev.quern.transform.Form;
import dev.quern.transform.FunctionPass;
import dev.quern.transform.Pass;
import dev.quern.transform.Remarks;
import dev.quern.transform.Repeat;
import dev.quern.transform.Steps;
import dev.quern.transform.WhileChanging;
import dev.quern.transform.call.InlineCalls;
import dev.quern.transform.call.ReturnAtTraps;
import dev.quern.transform.call.SimplifyCalls;
import dev.quern.transform.flow.FixIrreducible;
import dev.quern.transform.flow.SimplifyCfg;
import dev.quern.transform.legalize.GuardDivisions;
import dev.quern.transform.legalize.Scalarize;
import dev.quern.transform.loop.HoistInvariants;
import dev.quern.transform.loop.UnrollLoops;
import dev.quern.transform.memory.PromoteLocals;
import dev.quern.transform.memory.SplitLocals;
import dev.quern.transform.scalar.NumberValues;
import dev.quern.transform.scalar.RemoveDeadCode;
import dev.quern.transform.scalar.RemoveUnusedSymbols;
import dev.quern.transform.scalar.Simplify;

import java.util.List;
import java.util.function.Predicate;

/** The standard lists of passes. */
public final class Pipeline {
    private Pipeline() {}

    /** Tidies a function after anything that may have exposed constants or dead code. */
    public static FunctionPass cleanUp() {
        return new Repeat(
                6,
                new PromoteLocals(),
                new Simplify(),
                new SplitLocals(),
                new SimplifyCfg(),
                new NumberValues(),
                new RemoveDeadCode());
    }

    /** The passes to run while builtins are still calls. */
    public static List<Pass> beforeLinking(Library library) {
        return beforeLinking(library, Remarks.NONE);
    }

    static List<Pass> beforeLinking(Library library, Remarks remarks) {
        return List.of(
                new InlineCalls(cleanUp()),
                new WhileChanging(3, new SimplifyCalls(library, remarks), cleanUp()));
    }

    /** The passes to run once the library is linked. They are also sound on their own. */
    public static List<Pass> afterLinking() {
        return List.of(
                InlineCalls.intoTidyProgram(cleanUp()),
                new UnrollLoops(cleanUp()),
                new HoistInvariants(),
                new NumberValues(),
                new RemoveUnusedSymbols());
    }

    /** The standard pipeline, around a pass that links the library. */
    public static Steps standard(Library library, Pass link) {
        var steps = new Steps();
        steps.optimise(beforeLinking(library));
        steps.add("link", link).ensures(Form.LINKED);
        steps.optimise(afterLinking());
        return steps;
    }

    /**
     * The list of a target whose output goes to an OpenCL driver, which has the builtins to keep.
     */
    public static Steps forDriver(Library library, Predicate<Overload> keep, Pass legalize) {
        Steps steps = standard(library, module -> library.link(module, keep));
        steps.add(new ReturnAtTraps()).ensures(Form.NO_TRAPS);
        steps.add(legalize).needs(Form.LINKED).ensures(Form.LEGAL_OPERATIONS);
        steps.add(new GuardDivisions()).ensures(Form.GUARDED_DIVISIONS);
        return steps.output(Form.NO_TRAPS, Form.LEGAL_OPERATIONS, Form.GUARDED_DIVISIONS);
    }

    /** The steps that leave one scalar operation for each lane, and one header for each cycle. */
    public static Steps toScalarLoops() {
        var steps = new Steps();
        steps.add(new Scalarize()).ensures(Form.SCALAR_ARITHMETIC);
        steps.optimise(
                new Repeat(
                        3,
                        new Simplify(),
                        new SimplifyCfg(),
                        new NumberValues(),
                        new RemoveDeadCode()));
        steps.add(new FixIrreducible()).undoes(Form.NO_SWITCHES).ensures(Form.REDUCIBLE);
        steps.optimise(new HoistInvariants());
        return steps;
    }
}
