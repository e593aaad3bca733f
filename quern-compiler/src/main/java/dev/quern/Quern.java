package dev.quern;

import dev.quern.ir.Module;
import dev.quern.ir.TargetException;
import dev.quern.options.BuildOptions;
import dev.quern.source.BuildException;
import dev.quern.source.Diagnostic;
import dev.quern.source.IncludeResolver;
import dev.quern.source.Source;

import java.util.ArrayList;
import java.util.List;

/**
 * Compiles programs to files.
 *
 * <pre>{@code
 * byte[] spirv = Quern.compile(source, Target.vulkan()).bytes();
 * }</pre>
 *
 * <p>Each method throws {@link BuildException} if the program has errors, or does something that
 * the target cannot express.
 */
public final class Quern {
    /** A compiled program. */
    public static final class Output {
        private final byte[] bytes;
        private final List<Diagnostic> warnings;

        private Output(byte[] bytes, List<Diagnostic> warnings) {
            this.bytes = bytes;
            this.warnings = warnings;
        }

        /** The contents of its file. */
        public byte[] bytes() {
            return bytes.clone();
        }

        /** Its warnings and remarks. */
        public List<Diagnostic> warnings() {
            return warnings;
        }
    }

    private Quern() {}

    /** Compiles OpenCL C that includes nothing. */
    public static Output compile(String source, Target target) {
        return compile(source, "", target);
    }

    /** Compiles OpenCL C that includes nothing, with options as OpenCL spells them. */
    public static Output compile(String source, String options, Target target) {
        return compile(
                List.of(Source.of("<source>", source)),
                BuildOptions.parse(options),
                IncludeResolver.none(),
                target);
    }

    /** Compiles sources joined in order. */
    public static Output compile(
            List<Source> sources, BuildOptions options, IncludeResolver resolver, Target target) {
        var seen = new SeenSources(sources, resolver);
        Compiler.Result result = toIr(sources, options, seen, target);
        return new Output(emit(result.module(), options, target, seen), result.warnings());
    }

    /** Compiles IR whose builtins are still calls. The module is changed on the way. */
    public static Output compile(Module module, BuildOptions options, Target target) {
        var seen = new SeenSources(List.of(), IncludeResolver.none());
        return new Output(emit(module, options, target, seen), List.of());
    }

    /** Runs only the front end, with the target's features and macros. */
    public static Compiler.Result toIr(
            List<Source> sources, BuildOptions options, IncludeResolver resolver, Target target) {
        var macros = new ArrayList<>(target.macros());
        macros.addAll(options.macros());
        var all =
                new BuildOptions(
                        options.version(),
                        macros,
                        options.includeDirectories(),
                        options.flags(),
                        options.nativeFunctions());
        return new Compiler(target.features()).compile(sources, all, resolver);
    }

    private static byte[] emit(
            Module module, BuildOptions options, Target target, SeenSources seen) {
        try {
            return target.emit(module, options);
        } catch (TargetException e) {
            var failure =
                    new BuildException(Diagnostic.error(seen.span(e.location()), e.problem()));
            failure.initCause(e);
            throw failure;
        }
    }
}
