package dev.quern.front.c.check;

import dev.quern.builtin.type.VectorType;
import dev.quern.source.Diagnostic;
import dev.quern.source.Diagnostics;
import dev.quern.source.Span;

import org.jspecify.annotations.Nullable;

import java.util.ArrayList;
import java.util.List;

/** Reads the names of vector components: {@code xyzw}, {@code rgba}, {@code s0A}, {@code hi}... */
final class Swizzles {
    private Swizzles() {}

    /** The lanes that a name selects, with -1 for a 3-vector's padding; null after a report. */
    static @Nullable List<Integer> parse(
            String name, VectorType type, Span span, Diagnostics diagnostics) {
        int half = type.storedLanes() / 2;
        return switch (name) {
            case "lo" -> run(0, 1, half, type);
            case "hi" -> run(half, 1, half, type);
            case "even" -> run(0, 2, half, type);
            case "odd" -> run(1, 2, half, type);
            default -> listed(name, type, span, diagnostics);
        };
    }

    private static List<Integer> run(int first, int step, int count, VectorType type) {
        var lanes = new ArrayList<Integer>(count);
        for (int lane = first; lanes.size() < count; lane += step)
            lanes.add(lane < type.lanes() ? lane : -1);
        return lanes;
    }

    private static @Nullable List<Integer> listed(
            String name, VectorType type, Span span, Diagnostics diagnostics) {
        boolean numbered = name.charAt(0) == 's' || name.charAt(0) == 'S';
        String letters = "xyzw".indexOf(name.charAt(0)) >= 0 ? "xyzw" : "rgba";
        var lanes = new ArrayList<Integer>();
        for (int i = numbered ? 1 : 0; i < name.length(); i++) {
            int lane =
                    numbered
                            ? Character.digit(name.charAt(i), 16)
                            : letters.indexOf(name.charAt(i));
            if (lane < 0 || lane >= type.lanes()) {
                Diagnostic error =
                        Diagnostic.error(span, "'" + type + "' has no component '" + name + "'");
                diagnostics.add(
                        lane < 0
                                ? error.help(
                                        "components are named from one of xyzw, rgba and s0123..., or are lo, hi, even or odd")
                                : error);
                return null;
            }
            lanes.add(lane);
        }
        if (lanes.size() == 1 || VectorType.isValidLength(lanes.size())) return lanes;
        diagnostics.error(
                span,
                "'%s' selects %s components; there must be 1, 2, 3, 4, 8 or 16"
                        .formatted(name, lanes.size()));
        return null;
    }
}
