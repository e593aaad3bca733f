package dev.quern.source;

import org.jspecify.annotations.Nullable;

/**
 * The characters from {@code start} up to {@code end} of a source.
 *
 * @param expansion for text in a macro's body, the use of the macro that produced it
 */
public record Span(Source source, int start, int end, @Nullable Expansion expansion) {
    /** One use of a macro. The use may itself come from another macro. */
    public record Expansion(String macro, Span use) {}

    public Span(Source source, int start, int end) {
        this(source, start, end, null);
    }

    /** Where the user sees this text: the outermost macro use, or else the span itself. */
    public Span origin() {
        Span span = this;
        while (span.expansion != null) span = span.expansion.use();
        return span;
    }

    /** The span from here to the end of {@code last}; this one if the two are in separate texts. */
    public Span to(Span last) {
        if (last.source == source && last.expansion == expansion) {
            return last.end > end ? new Span(source, start, last.end, expansion) : this;
        }
        return expansion == null && last.expansion != null ? to(last.origin()) : this;
    }

    /** The empty span just past this one, where a missing token belongs. */
    public Span after() {
        return new Span(source, end, end, expansion);
    }

    /** The file of the {@link #origin}. */
    public String file() {
        return origin().source.name();
    }

    /** The line of the {@link #origin}. */
    public int line() {
        Span origin = origin();
        return origin.source.line(origin.start);
    }

    /** The column of the {@link #origin}. */
    public int column() {
        Span origin = origin();
        return origin.source.column(origin.start);
    }

    public String text() {
        return source.text().substring(start, end);
    }

    @Override
    public String toString() {
        return file() + ":" + line() + ":" + column();
    }
}
