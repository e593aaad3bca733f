package dev.quern.compiler;

import dev.quern.analysis.image.Problem;
import dev.quern.front.c.FrontEnd;
import dev.quern.front.c.lex.Preprocessed;
import dev.quern.front.c.lex.Token;
import dev.quern.front.c.pp.Preprocessor;
import dev.quern.front.link.ModuleLinker;
import dev.quern.front.link.ObjectFile;
import dev.quern.front.llvm.LlvmImport;
import dev.quern.front.spirv.SpirvImport;
import dev.quern.intel.resource.ImageAnalysis;
import dev.quern.ir.Function;
import dev.quern.ir.Inst;
import dev.quern.ir.Location;
import dev.quern.ir.Module;
import dev.quern.ir.TargetException;
import dev.quern.options.BuildOptions;
import dev.quern.options.Features;
import dev.quern.options.Flag;
import dev.quern.source.BuildException;
import dev.quern.source.Diagnostic;
import dev.quern.source.Diagnostics;
import dev.quern.source.IncludeResolver;
import dev.quern.source.Source;
import dev.quern.source.Span;
import dev.quern.source.Warning;
import dev.quern.support.LargeStack;
import dev.quern.transform.lower.printf.PrintfCheck;
import dev.quern.transform.pipeline.CallOptions;

import org.jspecify.annotations.Nullable;

import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.Callable;
import java.util.concurrent.CancellationException;
import java.util.concurrent.FutureTask;

/**
 * Compiles OpenCL C, LLVM IR or SPIR-V to unoptimised IR for one target. Threads may share an
 * instance.
 */
public final class Compiler {
    /**
     * A program that compiled.
     *
     * @param module its IR, in which builtins are still declarations
     * @param warnings its warnings and remarks
     */
    public record Result(Module module, List<Diagnostic> warnings) {}

    private final Features features;

    public Compiler(Features features) {
        this.features = features;
    }

    /** Compiles one text that includes nothing. */
    public Result compile(String text, String options) {
        return compile(
                List.of(Source.of("<source>", text)),
                BuildOptions.parse(options),
                IncludeResolver.none());
    }

    /**
     * Compiles sources joined in order, or one source of LLVM IR or SPIR-V.
     *
     * @throws BuildException if the program has errors
     */
    public Result compile(List<Source> sources, BuildOptions options, IncludeResolver resolver) {
        var task = new FutureTask<>(new Job(sources, options, resolver, features));
        LargeStack.threads("quern-compiler").start(task);
        try {
            return LargeStack.await(task);
        } catch (InterruptedException e) {
            Thread.currentThread().interrupt();
            var cancelled = new CancellationException("the build was interrupted");
            cancelled.initCause(e);
            throw cancelled;
        }
    }

    private record Job(
            List<Source> sources, BuildOptions options, IncludeResolver resolver, Features features)
            implements Callable<Result> {
        @Override
        public Result call() {
            Diagnostics diagnostics = options.newDiagnostics();
            Module module = isIr() ? importIr(diagnostics) : translate(diagnostics);
            var found = new ArrayList<>(diagnostics.finish());
            found.addAll(CallOptions.apply(module, options, features, sources, resolver));
            return new Result(module, List.copyOf(found));
        }

        private boolean isIr() {
            for (Source source : sources) {
                if (!source.isIr()) continue;
                if (sources.size() == 1) return true;
                String kind = source.isSpirv() ? "SPIR-V" : "LLVM IR";
                throw new BuildException(
                        source + " is " + kind + ", which cannot be joined with other sources");
            }
            return false;
        }

        private Module translate(Diagnostics diagnostics) {
            Preprocessed text = Preprocessor.run(sources, options, features, resolver, diagnostics);
            Module module =
                    FrontEnd.compile(
                            text, options, features, new LibraryEvaluator(features), diagnostics);
            checkFormats(module, text, diagnostics);
            if (diagnostics.mayGive(Warning.DIVERGENT_BARRIER))
                checkBarriers(module, text, diagnostics);
            for (Problem problem : ImageAnalysis.mediaProblems(module))
                diagnostics.add(error(problem, new TokenSpans(text)));
            return module;
        }

        private Module importIr(Diagnostics diagnostics) {
            var seen = new SeenSources(sources, resolver);
            Source source = sources.getFirst();
            // Only linking can tell a variable that an object imports from one that it defines.
            if (source.isObject()) ModuleLinker.program(List.of(ObjectFile.read(source)));
            try {
                Module module = read(source, options.has(Flag.COMPILE_ONLY));
                for (Problem problem : ImageAnalysis.mediaProblems(module))
                    diagnostics.add(error(problem, seen::span));
                return module;
            } catch (TargetException e) {
                throw diagnostics.fatal(Diagnostic.error(seen.span(e.location()), e.problem()));
            }
        }

        private Module read(Source source, boolean isObject) {
            if (source.isSpirv())
                return isObject
                        ? SpirvImport.object(source, features)
                        : SpirvImport.program(source, features);
            return isObject
                    ? LlvmImport.object(source, features)
                    : LlvmImport.program(source, features);
        }
    }

    private static void checkFormats(Module module, Preprocessed text, Diagnostics diagnostics) {
        if (module.function("printf") == null) return;
        for (Function function : module.functions()) {
            for (Inst inst : function.instructions()) {
                for (PrintfCheck.Problem problem : PrintfCheck.problems(inst))
                    diagnostics.add(problem.at(new TokenSpans(text).find(inst.location())));
            }
        }
    }

    private static void checkBarriers(Module module, Preprocessed text, Diagnostics diagnostics) {
        for (Function function : module.functions()) {
            if (!function.traits().contains(Function.Trait.CONVERGENT)) continue;
            DivergentBarriers.check(module, new TokenSpans(text), diagnostics);
            return;
        }
    }

    /** The IR keeps only lines and columns, so the text at fault must be found again. */
    interface Spans {
        @Nullable Span find(@Nullable Location location);
    }

    private static Diagnostic error(Problem problem, Spans spans) {
        var error = Diagnostic.error(spans.find(problem.location()), problem.message());
        Problem cause = problem.cause();
        return cause == null ? error : error.note(spans.find(cause.location()), cause.message());
    }

    private record TokenSpans(Preprocessed text) implements Spans {
        @Override
        public @Nullable Span find(@Nullable Location location) {
            if (location == null) return null;
            for (Token token : text.tokens()) {
                Span span = token.span();
                if (span.line() == location.line()
                        && span.column() == location.column()
                        && span.file().equals(location.file())) return span.origin();
            }
            return null;
        }
    }
}
