package dev.quern.front.check;

import dev.quern.front.syntax.Identifier;
import dev.quern.front.tree.Label;
import dev.quern.source.Diagnostic;

import org.jspecify.annotations.Nullable;

import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;

/** The labels of one function, and the {@code goto} statements that name them. */
final class NamedLabels {
    /** A statement expression, which a jump may leave but not enter. */
    private static final class Region {
        final @Nullable Region outer;

        Region(@Nullable Region outer) {
            this.outer = outer;
        }

        boolean isWithin(Region other) {
            return this == other || (outer != null && outer.isWithin(other));
        }
    }

    private record Mention(Identifier name, Region region) {}

    private final Checker checker;
    private final Map<String, Label> labels = new HashMap<>();
    private final Map<String, Mention> definitions = new HashMap<>();
    private final List<Mention> uses = new ArrayList<>();
    private Region region = new Region(null);

    NamedLabels(Checker checker) {
        this.checker = checker;
    }

    Label define(Identifier name) {
        Mention earlier = definitions.putIfAbsent(name.text(), new Mention(name, region));
        if (earlier != null)
            checker.conflict(
                    name.span(),
                    "there is already a label named '" + name.text() + "'",
                    earlier.name().span());
        return labels.computeIfAbsent(name.text(), Label::new);
    }

    Label use(Identifier name) {
        uses.add(new Mention(name, region));
        return labels.computeIfAbsent(name.text(), Label::new);
    }

    void enterStatementExpression() {
        region = new Region(region);
    }

    void leaveStatementExpression() {
        region = Objects.requireNonNull(region.outer);
    }

    /** Checks every {@code goto}, once all labels are known. */
    void finish() {
        for (Mention use : uses) {
            String name = use.name().text();
            Mention definition = definitions.get(name);
            if (definition == null) {
                if (checker.isNewlyUnknown(name)) {
                    checker.diagnostics.add(
                            Diagnostic.error(
                                            use.name().span(),
                                            "there is no label '" + name + "' in this function")
                                    .suggest(name, definitions.keySet()));
                }
            } else if (!use.region().isWithin(definition.region())) {
                checker.diagnostics.error(
                        use.name().span(), "cannot jump into a statement expression");
            }
        }
    }
}
