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

    /** A file or folder that {@code scripts/peers} installs. See {@link Prerequisites#missing}. */
    public static Path peer(String name) {
        Path file =
                ROOT.resolve(System.getenv().getOrDefault("QUERN_PEERS", ".cache/peers"))
                        .resolve(name);
        if (!Files.exists(file)) throw Prerequisites.missing(file.toString());
        return file;
    }

    /** The folders of the Maven modules. */
    public static List<Path> modules() throws IOException {
        try (Stream<Path> shipped = Files.list(ROOT);
                Stream<Path> natives = Files.list(ROOT.resolve("quern-natives"));
                Stream<Path> others = Files.list(ROOT.resolve("dev"))) {
            return Stream.concat(shipped, Stream.concat(natives, others))
                    .filter(folder -> Files.exists(folder.resolve("pom.xml")))
                    .toList();
        }
    }
}
