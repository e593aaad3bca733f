package dev.quern.testing;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.stream.Stream;

/** The project's own files. */
public final class Checkout {
    public static final Path ROOT = Path.of(System.getProperty("quern.root", "")).toAbsolutePath();

    private Checkout() {}

    /** The folders of the Maven modules. */
    public static List<Path> modules() throws IOException {
        try (Stream<Path> shipped = Files.list(ROOT);
                Stream<Path> others = Files.list(ROOT.resolve("dev"))) {
            return Stream.concat(shipped, others)
                    .filter(folder -> Files.exists(folder.resolve("pom.xml")))
                    .toList();
        }
    }
}
