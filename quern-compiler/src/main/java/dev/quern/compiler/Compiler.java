package dev.quern.compiler;

import dev.quern.front.c.FrontEnd;
import dev.quern.front.c.lex.Preprocessed;
import dev.quern.front.c.pp.Preprocessor;
import dev.quern.front.link.ModuleLinker;
import dev.quern.front.link.ObjectFile;
import dev.quern.front.llvm.LlvmImport;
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
import dev.quern.support.LargeStack;
import dev.quern.transform.pipeline.CallOptions;

import java.util.List;
import java.util.concurrent.Callable;
import java.util.concurrent.CancellationException;
import java.util.concurrent.FutureTask;

/** Compiles OpenCL C or LLVM IR to unoptimised IR for one target. Threads may share an instance. */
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
     * Compiles sources joined in order, or one source of LLVM IR.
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
            diagnostics.throwIfErrors();
            CallOptions.apply(module, options, features, sources, resolver)
                    .forEach(diagnostics::add);
            return new Result(module, diagnostics.all());
        }

        private boolean isIr() {
            for (Source source : sources) {
                if (!source.isLlvmIr()) continue;
                if (sources.size() == 1) return true;
                throw new BuildException(
                        Diagnostic.error(
                                null,
                                source + " is LLVM IR, which cannot be joined with other sources"));
            }
            return false;
        }

        private Module translate(Diagnostics diagnostics) {
            Preprocessed text = Preprocessor.run(sources, options, features, resolver, diagnostics);
            Module module =
                    FrontEnd.compile(
                            text, options, features, new LibraryEvaluator(features), diagnostics);
            Spans spans = Spans.among(text.tokens());
            FormatCheck.run(module, spans, diagnostics);
            MediaCheck.run(module, spans, diagnostics);
            return module;
        }

        private Module importIr(Diagnostics diagnostics) {
            var seen = new SeenSources(sources, resolver);
            Source source = sources.getFirst();
            // Only linking can tell a variable that an object imports from one that it defines.
            if (source.isObject()) ModuleLinker.program(List.of(ObjectFile.read(source)));
            try {
                Module module =
                        options.has(Flag.COMPILE_ONLY)
                                ? LlvmImport.object(source, features)
                                : LlvmImport.program(source, features);
                MediaCheck.run(module, seen::span, diagnostics);
                return module;
            } catch (TargetException e) {
                throw diagnostics.fatal(Diagnostic.error(seen.span(e.location()), e.problem()));
            }
        }
    }
}
