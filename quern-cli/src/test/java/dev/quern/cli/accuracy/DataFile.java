package dev.quern.cli.accuracy;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.io.IOException;
import java.io.InputStream;
import java.util.List;

/** A test resource with one case a line. */
final class DataFile {
    private DataFile() {}

    static List<String> lines(String name) throws IOException {
        try (InputStream in = DataFile.class.getResourceAsStream(name)) {
            String text = new String(in.readAllBytes(), UTF_8);
            return text.lines().filter(line -> !line.isBlank() && !line.startsWith("#")).toList();
        }
    }
}
