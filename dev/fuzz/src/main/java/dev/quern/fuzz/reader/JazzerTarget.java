package dev.quern.fuzz.reader;

import java.io.IOException;
import java.nio.file.Path;

/** What Jazzer calls. It runs in a scratch folder, with the reader's name in a property. */
public final class JazzerTarget {
    static final String PROPERTY = "quern.fuzz.reader";
    private static final Reader READER = Reader.valueOf(System.getProperty(PROPERTY, ""));

    private JazzerTarget() {}

    public static void fuzzerTestOneInput(byte[] input) throws IOException {
        READER.accepts(input, Path.of(""));
    }
}
