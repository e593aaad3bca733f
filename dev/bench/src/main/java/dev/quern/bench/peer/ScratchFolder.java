package dev.quern.bench.peer;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Map;
import java.util.stream.Stream;

/** A temporary folder for a benchmark's files, and for the caches of the programs that it runs. */
public final class ScratchFolder implements AutoCloseable {
    private final Path folder;

    public ScratchFolder() throws IOException {
        folder = Files.createTempDirectory("quern-bench");
    }

    public Path resolve(String name) {
        return folder.resolve(name);
    }

    /** The environment that puts Quern's and PoCL's caches here. Intel's runtime has none. */
    public Map<String, String> caches() {
        String cache = resolve("cache").toString();
        return Map.of("QUERN_CACHE", cache, "POCL_CACHE_DIR", cache + "/pocl");
    }

    /** Empties the caches, but for Quern's copy of LLVM, which is unpacked once for a user. */
    public void forgetKernels() throws IOException {
        try (Stream<Path> entries = Files.list(Files.createDirectories(resolve("cache")))) {
            for (Path entry : entries.toList()) {
                if (!String.valueOf(entry.getFileName()).startsWith("llvm-")) delete(entry);
            }
        }
    }

    @Override
    public void close() throws IOException {
        delete(folder);
    }

    private static void delete(Path root) throws IOException {
        try (Stream<Path> tree = Files.walk(root)) {
            for (Path path : tree.toList().reversed()) Files.delete(path);
        }
    }
}
