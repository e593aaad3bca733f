package dev.quern.testing;

import java.nio.file.Path;

/** The project's own files. */
public final class Checkout {
    public static final Path ROOT = Path.of(System.getProperty("quern.root", "")).toAbsolutePath();

    private Checkout() {}
}
