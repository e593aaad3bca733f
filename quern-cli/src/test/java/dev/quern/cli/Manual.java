package dev.quern.cli;

import dev.quern.testing.Checkout;

import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.regex.Pattern;
import java.util.stream.Stream;

/** A page of the manual, or the README. */
record Manual(String name, String text) {
    private static final Pattern FENCED = Pattern.compile("(?ms)^```([^\n]*)\n(.*?)^```$");

    /** A fenced block, and what follows its opening fence. */
    record Block(String language, String text) {}

    static List<Manual> pages() throws IOException {
        try (Stream<Path> docs = Files.list(Checkout.ROOT.resolve("docs"))) {
            return Stream.concat(Stream.of(Checkout.ROOT.resolve("README.md")), docs.sorted())
                    .filter(file -> file.toString().endsWith(".md"))
                    .map(Manual::read)
                    .toList();
        }
    }

    private static Manual read(Path file) {
        try {
            return new Manual(file.getFileName().toString(), Files.readString(file));
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }

    List<Block> blocks() {
        return FENCED.matcher(text).results().map(m -> new Block(m.group(1), m.group(2))).toList();
    }

    /** The text outside fenced blocks. */
    String prose() {
        return FENCED.matcher(text).replaceAll("");
    }

    @Override
    public String toString() {
        return name;
    }
}
