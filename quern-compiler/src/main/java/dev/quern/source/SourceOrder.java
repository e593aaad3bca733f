package dev.quern.source;

import java.util.ArrayList;
import java.util.Arrays;
import java.util.Comparator;
import java.util.List;

/** Orders diagnostics as their places come in sources that are joined, with all they include. */
final class SourceOrder implements Comparator<Diagnostic> {
    private final List<Source> sources;

    SourceOrder(List<Source> sources) {
        this.sources = sources;
    }

    /** Sorts the warnings in among the rest, which keep their order: one error leads to another. */
    List<Diagnostic> merge(List<Diagnostic> rest, List<Diagnostic> warnings) {
        var sorted = new ArrayList<>(warnings);
        sorted.sort(this);
        var all = new ArrayList<Diagnostic>();
        int next = 0;
        for (Diagnostic other : rest) {
            while (next < sorted.size()
                    && (other.span() == null || compare(sorted.get(next), other) <= 0))
                all.add(sorted.get(next++));
            all.add(other);
        }
        all.addAll(sorted.subList(next, sorted.size()));
        return all;
    }

    @Override
    public int compare(Diagnostic a, Diagnostic b) {
        return Arrays.compare(path(a), path(b));
    }

    /** The number of a source, the offset of each include on the way, and the place's own. */
    @SuppressWarnings("StringEquality") // A source that #line renames shares its text.
    private int[] path(Diagnostic diagnostic) {
        var spans = new ArrayList<Span>();
        for (Span at = diagnostic.span(); at != null; at = at.origin().source().includedFrom())
            spans.addFirst(at.origin());
        int[] path = new int[spans.size() + 1];
        path[0] = -1;
        for (int i = 0; i < sources.size() && !spans.isEmpty(); i++) {
            if (sources.get(i).text() == spans.getFirst().source().text()) path[0] = i;
        }
        for (int i = 0; i < spans.size(); i++) path[i + 1] = spans.get(i).start();
        return path;
    }
}
