package dev.quern.transform;

import dev.quern.ir.Location;
import dev.quern.options.BuildOptions;
import dev.quern.options.Flag;
import dev.quern.source.Diagnostic;
import dev.quern.source.IncludeResolver;
import dev.quern.source.Source;
import dev.quern.source.Span;

import org.jspecify.annotations.Nullable;

import java.io.IOException;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.HashSet;
import java.util.List;
import java.util.Set;

/**
 * What passes and back ends tell a user who gave {@code --remarks}. Threads may share an instance.
 *
 * <pre>{@code
 * remarks.add(load.location(), "this load is a gather");
 * }</pre>
 */
public final class Remarks {
    /** Keeps nothing. */
    public static final Remarks NONE = new Remarks(false, IncludeResolver.none());

    private record Remark(Location location, String message) {}

    private final boolean wanted;
    private final IncludeResolver files;
    private final Set<Remark> remarks = new HashSet<>();

    private Remarks(boolean wanted, IncludeResolver files) {
        this.wanted = wanted;
        this.files = files;
    }

    /** A collector for one build. The sources and included files serve to quote lines. */
    public static Remarks of(BuildOptions options, List<Source> sources, IncludeResolver includes) {
        if (!options.has(Flag.REMARKS)) return NONE;
        return new Remarks(
                true,
                name -> {
                    for (Source source : sources) {
                        if (source.name().equals(name)) return source;
                    }
                    return includes.find(name);
                });
    }

    /** Whether remarks are kept, for callers that would otherwise work to word one. */
    public boolean areWanted() {
        return wanted;
    }

    /** Records a remark once, however often it is made. One with no place is dropped. */
    public void add(@Nullable Location location, String message) {
        if (!wanted || location == null) return;
        synchronized (remarks) {
            remarks.add(new Remark(location.place(), message));
        }
    }

    /** The remarks so far, in the order of the source. */
    public List<Diagnostic> diagnostics() {
        if (!wanted) return List.of();
        List<Remark> sorted;
        synchronized (remarks) {
            sorted = new ArrayList<>(remarks);
        }
        sorted.sort(
                Comparator.comparing((Remark remark) -> remark.location.file())
                        .thenComparingInt(remark -> remark.location.line())
                        .thenComparingInt(remark -> remark.location.column())
                        .thenComparing(Remark::message));
        var diagnostics = new ArrayList<Diagnostic>();
        String file = null;
        Source source = null;
        for (Remark remark : sorted) {
            if (!remark.location.file().equals(file)) {
                file = remark.location.file();
                source = read(file);
            }
            Span span = source == null ? null : wordAt(source, remark.location);
            String place = span == null ? remark.location + ": " : "";
            diagnostics.add(Diagnostic.remark(span, place + remark.message));
        }
        return diagnostics;
    }

    /** Null if the text is not at hand, as for imported IR. The remark is still worth giving. */
    private @Nullable Source read(String file) {
        try {
            return files.find(file);
        } catch (IOException e) {
            return null;
        }
    }

    private static @Nullable Span wordAt(Source source, Location location) {
        String text = source.text();
        int lineStart = 0;
        for (int step = Integer.highestOneBit(text.length()); step > 0; step >>= 1) {
            int last = lineStart + step - 1;
            if (last < text.length() && source.line(last) < location.line()) lineStart += step;
        }
        int start = lineStart + Math.max(location.column(), 1) - 1;
        if (start >= text.length() || source.line(start) != location.line()) return null;
        int end = start;
        while (end < text.length() && Character.isJavaIdentifierPart(text.charAt(end))) end++;
        return new Span(source, start, Math.max(end, start + 1));
    }
}
