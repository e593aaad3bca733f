package dev.quern.analysis;

import dev.quern.builtin.library.Library;
import dev.quern.compiler.Compiler;
import dev.quern.ir.Function;
import dev.quern.ir.Inst;
import dev.quern.ir.Module;
import dev.quern.ir.Op;
import dev.quern.ir.text.IrReader;
import dev.quern.options.Features;
import dev.quern.source.Source;
import dev.quern.transform.FunctionPass;
import dev.quern.transform.PassDriver;
import dev.quern.transform.Repeat;
import dev.quern.transform.call.InlineCalls;
import dev.quern.transform.flow.SimplifyCfg;
import dev.quern.transform.loop.HoistInvariants;
import dev.quern.transform.memory.PromoteLocals;
import dev.quern.transform.scalar.RemoveDeadCode;
import dev.quern.transform.scalar.Simplify;

import java.util.List;

/** Small functions for the analyses to look at. */
final class Snippets {
    static final Ranges.Launch ANY_LAUNCH = new Ranges.Launch(-1, List.of());

    private Snippets() {}

    static Function parse(String ir) {
        return IrReader.read(Source.of("test.ll", ir)).definitions().getFirst();
    }

    /**
     * A kernel of {@code p}, {@code q}, {@code n} and {@code m} in SSA form, with its loops kept.
     */
    static Function kernel(String body) {
        String source = "kernel void k(global int *p, global int *q, int n, int m) {" + body + "}";
        Module module = new Compiler(Features.ALL).compile(source, "-cl-std=CL2.0").module();
        new Library(Features.ALL).link(module);
        FunctionPass tidy =
                new Repeat(
                        3,
                        new PromoteLocals(),
                        new Simplify(),
                        new SimplifyCfg(),
                        new RemoveDeadCode(),
                        new HoistInvariants());
        new PassDriver().run(List.of(new InlineCalls(tidy), tidy), module);
        return module.kernels().getFirst();
    }

    static Inst last(Function fn, Op op) {
        return fn.instructions().stream().filter(inst -> inst.is(op)).toList().getLast();
    }

    static Loop onlyLoop(Function fn) {
        return new Loops(fn, new Dominators(fn)).innerFirst().getFirst();
    }
}
