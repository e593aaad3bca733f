package dev.quern.source;

import static java.nio.charset.StandardCharsets.UTF_8;

import org.jspecify.annotations.Nullable;

import java.io.File;
import java.io.IOException;
import java.io.InputStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Map;

/**
 * Supplies the text of included files. For {@code #include "a.h"} the preprocessor asks for the
 * name beside the including source, then under each {@code -I} directory, then as written.
 */
@FunctionalInterface
public interface IncludeResolver {
    /** The source at a path, or null if there is none. */
    @Nullable Source find(String path) throws IOException;

    /** Asks {@code next} for whatever this resolver does not have. */
    default IncludeResolver or(IncludeResolver next) {
        return path -> {
            Source found = find(path);
            return found != null ? found : next.find(path);
        };
    }

    /** Reads regular files, relative to the working directory. */
    static IncludeResolver files() {
        return path -> new File(path).isFile() ? text(Path.of(path)) : null;
    }

    /** Reads regular files, relative to a directory. */
    static IncludeResolver files(Path directory) {
        return path -> {
            Path file = directory.resolve(path);
            return Files.isRegularFile(file) ? Source.of(path, text(file).text()) : null;
        };
    }

    private static Source text(Path file) throws IOException {
        Source source = Source.read(file);
        if (source.isSpirv()) throw new IOException("it is SPIR-V, not text");
        return source;
    }

    /** Reads the resources under a folder of the class path, such as {@code "kernels"}. */
    static IncludeResolver classPath(ClassLoader loader, String folder) {
        return path -> {
            // A jar does not understand "..", so the name is normalised first.
            String name = Path.of(folder, path).normalize().toString();
            String resource = name.replace(File.separatorChar, '/');
            if (resource.startsWith("/")) resource = resource.substring(1);
            try (InputStream in = loader.getResourceAsStream(resource)) {
                return in == null ? null : Source.of(path, new String(in.readAllBytes(), UTF_8));
            }
        };
    }

    /** Serves texts held in memory, by path. */
    static IncludeResolver of(Map<String, String> texts) {
        return path -> {
            String text =
                    texts.get(
                            Path.of(path).normalize().toString().replace(File.separatorChar, '/'));
            return text == null ? null : Source.of(path, text);
        };
    }

    /** Finds nothing. */
    static IncludeResolver none() {
        return path -> null;
    }
}
