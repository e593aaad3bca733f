package dev.quern.compiler;

import dev.quern.ir.Location;
import dev.quern.source.IncludeResolver;
import dev.quern.source.Source;
import dev.quern.source.Span;

import org.jspecify.annotations.Nullable;

import java.io.IOException;
import java.util.HashMap;
import java.util.List;
import java.util.Map;

/** Keeps the texts of a build, so that an error found in the IR can show its line. */
public final class SeenSources implements IncludeResolver {
    private final IncludeResolver resolver;
    private final Map<String, Source> byName = new HashMap<>();

    public SeenSources(List<Source> sources, IncludeResolver resolver) {
        this.resolver = resolver;
        for (Source source : sources) byName.put(source.name(), source);
    }

    @Override
    public @Nullable Source find(String path) throws IOException {
        Source source = resolver.find(path);
        if (source != null) byName.put(source.name(), source);
        return source;
    }

    /** The character at a location. A text that is not at hand shows as an empty line. */
    @Nullable Span span(@Nullable Location location) {
        if (location == null) return null;
        Source source = byName.get(location.file());
        int column = Math.max(location.column(), 1);
        int start = source == null ? -1 : lineStart(source.text(), location.line());
        if (source != null && start >= 0 && column <= source.lineText(start).length()) {
            return new Span(source, start + column - 1, start + column);
        }
        Source blank = Source.of(location.file(), " ".repeat(column));
        return new Span(blank.renumbered(location.file(), 0, location.line()), column - 1, column);
    }

    private static int lineStart(String text, int line) {
        int start = 0;
        for (int i = 1; i < line; i++) {
            start = text.indexOf('\n', start) + 1;
            if (start == 0) return -1;
        }
        return start;
    }
}
