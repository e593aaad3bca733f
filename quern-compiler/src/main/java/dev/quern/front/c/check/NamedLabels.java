package dev.quern.front.c.check;

import dev.quern.front.c.syntax.Identifier;
import dev.quern.front.c.syntax.Scopes;
import dev.quern.front.c.tree.Label;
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

    private record Mention(Identifier name, Label label, Region region) {}

    private final Checker checker;
    private final Map<String, Label> labels = new HashMap<>();
    private final Scopes<Label> localLabels = new Scopes<>();
    private final Map<Label, Mention> definitions = new HashMap<>();
    private final List<Mention> uses = new ArrayList<>();
    private Region region = new Region(null);

    NamedLabels(Checker checker) {
        this.checker = checker;
    }

    void openBlock() {
        localLabels.open();
    }

    void closeBlock() {
        localLabels.close();
    }

    void declareLocal(Identifier name) {
        localLabels.declare(name.text(), new Label(name.text()));
    }

    private Label find(Identifier name) {
        Label local = localLabels.find(name.text());
        return local != null ? local : labels.computeIfAbsent(name.text(), Label::new);
    }

    Label define(Identifier name) {
        Label label = find(name);
        Mention earlier = definitions.putIfAbsent(label, new Mention(name, label, region));
        if (earlier != null)
            checker.conflict(
                    name.span(),
                    "there is already a label named '" + name.text() + "'",
                    earlier.name().span());
        return label;
    }

    Label use(Identifier name) {
        uses.add(new Mention(name, find(name), region));
        return uses.getLast().label();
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
            Mention definition = definitions.get(use.label());
            if (definition == null) {
                if (checker.unknown.isNew(name)) {
                    checker.error(
                            Diagnostic.error(
                                            use.name().span(),
                                            "there is no label '" + name + "' in this function")
                                    .suggest(name, labels.keySet()));
                }
            } else if (!use.region().isWithin(definition.region())) {
                checker.error(use.name().span(), "cannot jump into a statement expression");
            }
        }
    }
}
