package dev.quern.builtin.library;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.quern.builtin.Overload;
import dev.quern.builtin.table.Builtins;
import dev.quern.front.c.FrontEnd;
import dev.quern.front.c.lex.Preprocessed;
import dev.quern.front.c.pp.Preprocessor;
import dev.quern.ir.Function;
import dev.quern.ir.Module;
import dev.quern.options.BuildOptions;
import dev.quern.options.Features;
import dev.quern.options.LanguageVersion;
import dev.quern.source.BuildException;
import dev.quern.source.Diagnostics;
import dev.quern.source.IncludeResolver;
import dev.quern.source.Source;

import org.jspecify.annotations.Nullable;

import java.io.File;
import java.io.IOException;
import java.io.InputStream;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;

/** Compiles the library's OpenCL C, one overload at a time, and keeps the results. */
final class Bodies implements IncludeResolver {
    private final Features features;
    private final Builtins builtins;

    private final Map<String, Source> files = new ConcurrentHashMap<>();
    private final Map<String, Function> compiled = new ConcurrentHashMap<>();

    Bodies(Features features, Builtins builtins) {
        this.features = features;
        this.builtins = builtins;
    }

    /** The unlinked body, in a module of its own that is never changed. */
    Function of(Overload overload) {
        Function body = compiled.get(overload.mangledName());
        if (body != null) return body;
        try {
            body = compile(overload).function(overload.mangledName());
        } catch (BuildException | IOException e) {
            throw new IllegalStateException(
                    "the library's " + overload + " does not compile:\n" + e.getMessage(), e);
        }
        if (body == null || body.isDeclaration()) {
            throw new IllegalStateException(overload.row().file() + " does not define " + overload);
        }
        compiled.put(overload.mangledName(), body);
        return body;
    }

    private Module compile(Overload overload) throws IOException {
        String path = overload.row().file();
        Source file = path == null ? null : find(path);
        if (file == null) throw new IOException("there is no library file " + path);
        var options =
                new BuildOptions(
                        LanguageVersion.DEFAULT,
                        BodyMacros.of(overload, features),
                        List.of(),
                        Set.of(),
                        List.of());
        var diagnostics = new Diagnostics();
        Preprocessed text = Preprocessor.run(List.of(file), options, features, this, diagnostics);
        diagnostics.throwIfErrors();
        return FrontEnd.compileLibrary(
                text.withTokens(Pruner.prune(text.tokens(), overload, builtins)),
                features,
                builtins);
    }

    @Override
    public @Nullable Source find(String path) throws IOException {
        Source file = files.get(path);
        if (file == null) file = read(path);
        if (file != null) files.putIfAbsent(path, file);
        return file;
    }

    /** Asks the Java module, since a class loader would first search the whole JDK. */
    private static @Nullable Source read(String path) throws IOException {
        String name =
                Path.of("dev/quern/builtin/library", path)
                        .normalize()
                        .toString()
                        .replace(File.separatorChar, '/');
        try (InputStream in = Bodies.class.getModule().getResourceAsStream(name)) {
            return in == null ? null : Source.of(path, new String(in.readAllBytes(), UTF_8));
        }
    }
}
