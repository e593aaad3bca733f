package dev.quern;

import dev.quern.compiler.Backend;
import dev.quern.compiler.Compiler;
import dev.quern.compiler.SeenSources;
import dev.quern.options.BuildOptions;
import dev.quern.source.BuildException;
import dev.quern.source.Diagnostic;
import dev.quern.source.IncludeResolver;
import dev.quern.source.Source;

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
        Backend backend = ((BackendTarget) target).backend();
        Compiler.Result result = backend.toIr(sources, options, seen);
        return new Output(backend.emit(result.module(), options, seen), result.warnings());
    }
}
