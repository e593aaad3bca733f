package dev.quern.fuzz.kernel;

import dev.quern.abi.ScalarType;
import dev.quern.fuzz.kernel.Layout.Aggregate;
import dev.quern.fuzz.kernel.Layout.Numeric;
import dev.quern.fuzz.kernel.Places.Place;
import dev.quern.fuzz.kernel.Storage.Use;

import org.jspecify.annotations.Nullable;

import java.util.ArrayList;
import java.util.Collections;
import java.util.List;

/**
 * Declares a function's private variables, and folds what they end as into its result, {@code r}.
 */
final class Variables {
    private final Generation the;
    private @Nullable Aggregate aggregate;

    /** Declarations, the scope after them, and the statements that read them at the end. */
    record Frame(Code start, Scope scope, Code end) {}

    Variables(Generation generation) {
        the = generation;
    }

    Frame declare(Scope outer, int count) {
        var start = new ArrayList<>(List.of(Code.statement("uint r = 0;")));
        var end = new ArrayList<Code>();
        Scope scope = outer.atDepth(1);
        if (the.dice.percent(50)) {
            String name = the.dice.name("u");
            Numeric type = the.type();
            start.add(declaration(name, type, scope.uniform()));
            scope = scope.with(Storage.variable(name, type, Use.UNIFORM));
            end.add(fold(name, type));
        }
        var layouts = new ArrayList<Layout>();
        for (int i = 0; i < count; i++) layouts.add(the.type());
        if (the.has(Feature.ARRAYS))
            layouts.add(new Layout.Array(the.type(), the.dice.among(2, 3, 4, 8, 9, 20, 70)));
        if (the.has(Feature.AGGREGATES)) {
            layouts.add(the.dice.percent(50) ? aggregate() : new Layout.Array(aggregate(), 2));
        }
        for (Layout layout : layouts) {
            String name = the.dice.name("v");
            start.add(declaration(name, layout, scope));
            scope = scope.with(storage(name, layout));
            end.add(fold(name, layout));
        }
        scope = scope.with(Storage.variable("r", Numeric.UINT, Use.OWNED));
        if (the.has(Feature.POINTERS)) scope = scope.with(pointer(scope, start));
        return new Frame(Code.block(start), scope.atDepth(outer.depth()), Code.block(end));
    }

    private Storage storage(String name, Layout layout) {
        return layout instanceof Layout.Array(Layout element, int length)
                ? the.buffers.whole(name, "private", element, Use.OWNED, length)
                : Storage.variable(name, layout, Use.OWNED);
    }

    private Storage pointer(Scope scope, List<Code> start) {
        Place target = addressable(scope);
        String space = the.dice.percent(50) ? "" : target.space();
        Storage pointer = Storage.pointer(the.dice.name("p"), space, target.type());
        start.add(
                Code.statement(
                        "$0 = $1;", pointer.pointerDeclaration(), Places.addressOf(target, space)));
        return pointer;
    }

    /** Something writable that a pointer may point to. There is always {@code r}. */
    Place addressable(Scope scope) {
        while (true) {
            Place place =
                    the.places.within(the.dice.among(scope.where(Storage::isWritable)), scope);
            if (place.addressable()) return place;
        }
    }

    private Code declaration(String name, Layout layout, Scope scope) {
        return Code.statement("$0 = $1;", layout.declare(name), initializer(layout, scope));
    }

    private Code initializer(Layout layout, Scope scope) {
        if (layout instanceof Numeric type) return the.expressions.of(type, scope);
        List<Layout> parts = partsOf(layout);
        var items = new ArrayList<Code>();
        for (Layout part : parts.subList(0, the.dice.between(1, Math.min(parts.size(), 3)))) {
            items.add(initializer(part, scope.deeper()));
        }
        return Code.fixed("{$0}", Code.commaSeparated(items));
    }

    /** The elements or members. Of a union, the first stands for all. */
    private static List<Layout> partsOf(Layout layout) {
        return switch (layout) {
            case Layout.Array(Layout element, int length) -> Collections.nCopies(length, element);
            case Aggregate(_, boolean isUnion, List<Layout> members) ->
                    isUnion ? members.subList(0, 1) : members;
            case Numeric _ -> List.of();
        };
    }

    /** Mixes every number in an lvalue into {@code r}. */
    Code fold(String value, Layout layout) {
        if (layout instanceof Layout.Array(Layout element, int length)) {
            String i = the.dice.name("i");
            Code body = fold(value + "[" + i + "]", element);
            return Code.statement("for (int $0 = 0; $0 < $1; $0++) {\n$2}", i, length, body);
        }
        var steps = new ArrayList<Code>();
        if (!(layout instanceof Numeric type)) {
            for (Layout member : partsOf(layout))
                steps.add(fold(value + ".f" + steps.size(), member));
        } else if (type.isVector()) {
            for (int i = 0; i < type.lanes(); i++) {
                steps.add(fold(value + ".s" + Integer.toHexString(i), type.element()));
            }
        } else if (type.isFloat()) {
            steps.add(Code.statement("r = r * 33 + (int)$0;", value));
        } else {
            String high = type.bits() == 64 ? " + (uint)($0 >> 32)" : "";
            steps.add(Code.statement("r = r * 33 + (uint)$0" + high + ";", value));
        }
        return Code.block(steps);
    }

    /** The kernel's struct or union. It holds only integers, so any bytes are a valid value. */
    Aggregate aggregate() {
        if (aggregate == null) aggregate = the.dice.percent(25) ? union() : struct(true);
        return aggregate;
    }

    private Aggregate struct(boolean mayNest) {
        var members = new ArrayList<Layout>();
        ScalarType usual = the.dice.among(Numeric.INTEGERS);
        boolean mixed = the.dice.percent(60);
        for (int i = the.dice.between(2, 4); i > 0; i--) {
            var scalar = new Numeric(mixed ? the.dice.among(Numeric.INTEGERS) : usual, 1);
            members.add(
                    the.dice
                            .<Layout>menu()
                            .or(8, () -> scalar)
                            .or(2, () -> new Layout.Array(scalar, the.dice.among(2, 3, 3, 5, 41)))
                            .or(
                                    the.has(Feature.VECTORS),
                                    2,
                                    () -> new Numeric(scalar.scalar(), the.dice.among(2, 4)))
                            .or(mayNest, 1, this::union)
                            .or(mayNest, 1, () -> struct(false))
                            .take());
        }
        return define(new Aggregate(the.dice.name("Struct"), false, members));
    }

    private Aggregate union() {
        int size = the.dice.among(8, 8, 16);
        var members = new ArrayList<Layout>();
        for (int i = the.dice.between(2, 3); i > 0; i--) {
            ScalarType scalar = the.dice.among(Numeric.INTEGERS);
            int count = size / scalar.size();
            boolean vector = count == 1 || (count <= 4 && the.dice.percent(40));
            members.add(
                    vector
                            ? new Numeric(scalar, count)
                            : new Layout.Array(new Numeric(scalar, 1), count));
        }
        return define(new Aggregate(the.dice.name("Union"), true, members));
    }

    private Aggregate define(Aggregate type) {
        the.definitions.add(type.definition());
        return type;
    }
}
