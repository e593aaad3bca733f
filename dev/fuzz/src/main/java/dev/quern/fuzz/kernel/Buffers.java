package dev.quern.fuzz.kernel;

import dev.quern.abi.ScalarType;
import dev.quern.fuzz.kernel.Layout.Numeric;
import dev.quern.fuzz.kernel.Storage.Use;

import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.function.Function;
import java.util.stream.Stream;

/** Declares the kernel's arguments and its shared memory, and sizes each to fit its uses. */
final class Buffers {
    /** An input is cut at a multiple of the widest scalar, so that none is partly inside. */
    private static final int CUT_UNIT = 8;

    /** What the kernel does first and last for this memory. */
    final List<Code> start = new ArrayList<>();

    final List<Code> end = new ArrayList<>();
    private final Generation the;
    private final List<Declared> declared = new ArrayList<>();
    private final Map<String, Integer> sizes = new HashMap<>();
    private final Map<String, Code> rows = new HashMap<>();
    private final Map<String, Slots> slots = new HashMap<>();

    /** How many elements of an array a work-item may use, and the index of each. */
    private record Slots(int count, Function<Code, Code> index) {}

    private enum Kind {
        VALUE,
        INPUT,
        /** An input that lacks its last elements. */
        SHORT_INPUT,
        OUTPUT,
        LOCAL
    }

    private record Declared(
            String name, String declaration, Kind kind, String memory, Layout element) {}

    Buffers(Generation generation) {
        the = generation;
    }

    List<Parameter> parameters() {
        var all =
                new ArrayList<>(
                        List.of(size("width", the.geometry.width()), size("knob", the.geometry.k)));
        var contents = new HashMap<String, Parameter.Data>();
        for (Declared one : declared) {
            Parameter.Data data = contents.computeIfAbsent(one.memory, _ -> contentsOf(one));
            Parameter.Given given =
                    switch (one.kind) {
                        case VALUE -> new Parameter.Value(data);
                        case LOCAL -> new Parameter.Local(data.size());
                        case INPUT, SHORT_INPUT, OUTPUT -> new Parameter.Buffer(data);
                    };
            all.add(
                    new Parameter(
                            one.name, one.declaration, one.memory, given, one.kind == Kind.OUTPUT));
        }
        all.addAll(the.everywhere);
        return all;
    }

    private Parameter.Data contentsOf(Declared one) {
        ScalarType scalar = scalarOf(one.element);
        int bytes = Math.max(one.element.size(), sizes.getOrDefault(one.memory, 0));
        if (one.kind == Kind.SHORT_INPUT) {
            int kept =
                    the.dice.percent(60) ? bytes - the.dice.between(1, 40) : the.dice.below(bytes);
            bytes = Math.max(CUT_UNIT, kept / CUT_UNIT * CUT_UNIT);
        }
        return the.data(scalar, Math.ceilDiv(bytes, scalar.size()));
    }

    private static ScalarType scalarOf(Layout layout) {
        if (layout instanceof Numeric type) return type.scalar();
        return layout.size() % 4 == 0 ? ScalarType.UINT : ScalarType.UCHAR;
    }

    private Parameter size(String name, long value) {
        var data = new Parameter.Data(ScalarType.INT, 1, List.of(value + the.geometry.bias));
        return new Parameter(name, "int " + name, name, new Parameter.Value(data), false);
    }

    private void require(String name, int count, Layout element) {
        sizes.merge(name, count * element.size(), Math::max);
    }

    int length(Storage array) {
        return sizes.getOrDefault(array.name(), 0) / array.element().size();
    }

    private Storage pass(Storage array, Kind kind, String memory) {
        declared.add(
                new Declared(
                        array.name(), array.pointerDeclaration(), kind, memory, array.element()));
        return array;
    }

    /** An argument by value: a struct if a test file can spell one of its size. */
    Storage value() {
        Layout layout = the.type();
        if (the.has(Feature.AGGREGATES)
                && List.of(8, 16, 32, 64).contains(the.variables.aggregate().size())) {
            layout = the.variables.aggregate();
        }
        String name = the.dice.name("a");
        declared.add(new Declared(name, layout.declare(name), Kind.VALUE, name, layout));
        return Storage.variable(name, layout, Use.INPUT);
    }

    private Layout elementType() {
        return the.has(Feature.AGGREGATES) && the.dice.percent(40)
                ? the.variables.aggregate()
                : the.type();
    }

    /** An element type that has no lane whose value is left open. */
    private Layout written(Layout element) {
        return element instanceof Numeric(ScalarType scalar, int lanes) && lanes == 3
                ? new Numeric(scalar, 4)
                : element;
    }

    Storage input() {
        String name = the.dice.name("in");
        Layout element = elementType();
        String space = the.dice.percent(15) ? "constant" : "global";
        boolean isShort = the.has(Feature.BAD_READS) && element instanceof Numeric;
        Function<Scope, Code> pick =
                scope -> {
                    Index index = the.indices.any(scope);
                    require(name, index.bound(), element);
                    return isShort && the.dice.percent(30)
                            ? Code.fixed("(int)$0 - $1", index.code(), the.dice.among(1, 2, 17))
                            : index.code();
                };
        return pass(
                Storage.array(name, space, element, Use.INPUT, pick),
                isShort ? Kind.SHORT_INPUT : Kind.INPUT,
                name);
    }

    /** A constant table at program scope. */
    Storage table() {
        String name = the.dice.name("table");
        Numeric type = the.type();
        int length =
                the.dice.among(
                        3,
                        8,
                        16,
                        17,
                        32,
                        64,
                        type.isVector() ? 4 : 128,
                        type.isVector() ? 16 : 256);
        List<Code> items =
                Stream.generate(() -> the.expressions.constant(type)).limit(length).toList();
        the.definitions.add(
                Code.statement(
                        "constant $0 $1[] = {$2};\n", type, name, Code.commaSeparated(items)));
        return new Storage(
                name,
                "constant",
                type,
                Use.INPUT,
                false,
                scope -> Code.fixed("$0[$1]", name, the.indices.below(length, scope)));
    }

    private List<Storage> numericInputs(Scope scope) {
        return scope.where(
                s -> s.use() == Use.INPUT && s.isArray() && s.element() instanceof Numeric);
    }

    /** A load that only some work-items make, since it would be out of bounds for the others. */
    Code guardedLoad(Numeric type, Scope scope) {
        List<Storage> inputs = numericInputs(scope);
        if (inputs.isEmpty()) return the.expressions.constant(type);
        Storage input = the.dice.among(inputs);
        Numeric element = (Numeric) input.element();
        Index index = the.indices.any(scope);
        int cut = the.dice.below(index.bound()) + 1;
        boolean head = the.dice.percent(50);
        require(input.name(), head ? cut : index.bound() - cut, element);
        String template = head ? "$1 < $2 ? $3[$1] : $4" : "$1 >= $2 ? $3[(int)$1 - $2] : $4";
        Code otherwise = the.expressions.constant(element);
        Code load =
                Code.of(
                        element,
                        "(($0)(" + template + "))",
                        element,
                        index.code(),
                        cut,
                        input.name(),
                        otherwise);
        return the.expressions.convert(load, element, type);
    }

    /** A load of another shape than the buffer's elements, by a cast or {@code vload}. */
    Code viewedLoad(Numeric type, Scope scope) {
        List<Storage> inputs = numericInputs(scope);
        if (inputs.isEmpty()) return the.expressions.constant(type);
        Storage input = the.dice.among(inputs);
        ScalarType scalar = scalarOf(input.element());
        if (!scalar.isFloat() && the.has(Feature.CASTS)) scalar = the.dice.among(Numeric.INTEGERS);
        var view = new Numeric(scalar, type.lanes());
        Index index = the.indices.any(scope.deeper());
        String template =
                the.dice.percent(30)
                        ? "((const $0 $1 *)$2 + 1)[(int)$3 - 1]"
                        : "((const $0 $1 *)$2)[$3]";
        int reach = index.bound() * view.size() / scalar.size();
        if (view.isVector() && the.dice.percent(60)) {
            boolean sliding = the.dice.percent(50);
            template =
                    sliding
                            ? "vload$4(0, (const $0 $5 *)$2 + $3)"
                            : "vload$4($3, (const $0 $5 *)$2)";
            reach = sliding ? index.bound() - 1 + view.lanes() : index.bound() * view.lanes();
        }
        require(input.name(), reach, view.element());
        Code load =
                Code.of(
                        view,
                        template,
                        input.space(),
                        view,
                        input.name(),
                        index.code(),
                        view.lanes(),
                        view.element());
        return the.expressions.convert(load, view, type);
    }

    /** A global buffer in which each work-item has slots of its own, under one or two names. */
    List<Storage> owned() {
        String name = the.dice.name("own");
        Layout element = written(elementType());
        boolean hasRows = the.has(Feature.ROWS);
        Index id =
                the.dice.percent(hasRows ? 45 : 25)
                        ? the.geometry.transposedId()
                        : the.geometry.globalId();
        int count =
                hasRows
                        ? the.dice.among(1, 1, 1, 1, 2, 4)
                        : the.dice.among(1, 1, 1, 2, 3, 4, 5, 8, 17, 24);
        Function<Code, Code> slot = deal(name, element, id, count);
        var names = new ArrayList<>(List.of(name));
        if (the.dice.percent(20)) names.add(the.dice.name("alias"));
        names.forEach(each -> slots.put(each, new Slots(count, slot)));
        return names.stream()
                .map(each ->
                        Storage.array(
                                each,
                                "global",
                                element,
                                Use.OWNED,
                                s -> slot.apply(the.indices.below(count, s))))
                .map(array -> pass(array, Kind.OUTPUT, name))
                .toList();
    }

    /** Deals {@code count} slots to each id, as a row or a column, and gives the index of each. */
    private Function<Code, Code> deal(String name, Layout element, Index id, int count) {
        Index place = the.indices.permute(id);
        require(name, place.bound() * count, element);
        if (count == 1) return _ -> Code.fixed("$0", place.code());
        if (the.dice.percent(40))
            return i -> Code.fixed("$0 * $1 + $2", i, place.bound(), place.code());
        if (count >= 4 && element instanceof Numeric type && !type.isVector()) {
            rows.put(name, Code.fixed("$0 + $1 * $2", name, place.code(), count));
        }
        return i -> Code.fixed("$0 * $1 + $2", place.code(), count, i);
    }

    /** An array of which a work-item may use every element. */
    Storage whole(String name, String space, Layout element, Use use, int length) {
        require(name, length, element);
        slots.put(name, new Slots(length, index -> index));
        return Storage.array(name, space, element, use, s -> the.indices.below(length, s));
    }

    int slotCount(Storage array) {
        Slots found = slots.get(array.name());
        return found == null ? 0 : found.count;
    }

    /** An element of an input, or one of a work-item's slots. */
    Code element(Storage array, Index index) {
        Slots found = slots.get(array.name());
        if (found == null) require(array.name(), index.bound(), array.element());
        return Code.fixed(
                "$0[$1]",
                array.name(),
                found == null ? index.code() : found.index.apply(index.code()));
    }

    /** The storages that give each work-item at least four scalars in a row. */
    List<Storage> withRows(Scope scope) {
        return scope.where(storage -> rows.containsKey(storage.name()));
    }

    Code row(Storage storage) {
        return Objects.requireNonNull(rows.get(storage.name()));
    }

    /** A buffer of {@code uint} that only the caller's own code names. */
    Parameter output(String name, int length) {
        var buffer = new Parameter.Buffer(the.data(ScalarType.UINT, length));
        return new Parameter(name, "global uint *" + name, name, buffer, true);
    }

    /** A store to a buffer that is never read, as most kernels end in. */
    Code sink(Scope scope) {
        String name = the.dice.name("sink");
        var type = (Numeric) written(the.type());
        Index id = the.dice.percent(80) ? the.geometry.globalId() : the.geometry.transposedId();
        Code slot = deal(name, type, id, 1).apply(Code.NOTHING);
        pass(Storage.array(name, "global", type, Use.OWNED, _ -> slot), Kind.OUTPUT, name);
        return Code.statement("$0[$1] = $2;", name, slot, the.expressions.of(type, scope));
    }

    /** Local memory in which each work-item has slots of its own. */
    Storage scratch() {
        String name = the.dice.name("scratch");
        Numeric type = the.type();
        int count = the.dice.among(1, 1, 2, 4);
        Function<Code, Code> slot = deal(name, type, the.geometry.localId(), count);
        slots.put(name, new Slots(count, slot));
        Storage array =
                Storage.array(
                        name,
                        "local",
                        type,
                        Use.OWNED,
                        s -> slot.apply(the.indices.below(count, s)));
        allocateLocal(array);
        for (int i = 0; i < count; i++) {
            String each = name + "[" + slot.apply(Index.constant(i).code()) + "]";
            start.add(Code.statement("$0 = $1;", each, the.expressions.constant(type)));
            end.add(the.variables.fold(each, type));
        }
        return array;
    }

    private void allocateLocal(Storage array) {
        if (the.dice.percent(40)) pass(array, Kind.LOCAL, array.name());
        else
            start.add(
                    Code.statement(
                            "local $0 $1[$2];", array.element(), array.name(), length(array)));
    }

    /** An array for a group, in local or global memory, under one or two names. */
    List<Storage> tile(Scope scope) {
        String name = the.dice.name("tile");
        boolean local = the.dice.percent(80);
        Numeric type = local ? the.type() : (Numeric) written(the.type());
        int length =
                the.geometry.groupItems() * the.dice.between(1, 2) + the.dice.among(0, 0, 1, 4);
        Storage tile = whole(name, local ? "local" : "global", type, Use.TILE, length);
        var names = new ArrayList<>(List.of(tile));
        if (local) {
            allocateLocal(tile);
            fill(tile, scope);
        } else {
            if (the.dice.percent(40))
                names.add(whole(the.dice.name("tile"), "global", type, Use.TILE, length));
            String memory = name + "s";
            require(memory, length * the.geometry.groups(), type);
            for (Storage each : names) {
                String all = each.name() + "s";
                pass(
                        Storage.array(all, "global", type, Use.TILE, _ -> Code.NOTHING),
                        Kind.OUTPUT,
                        memory);
                start.add(
                        Code.statement(
                                "$0 = $1 + group * $2;", each.pointerDeclaration(), all, length));
            }
        }
        end.add(the.variables.fold(name + "[(l + 1) % " + length + "]", type));
        return names;
    }

    private void fill(Storage array, Scope scope) {
        String i = the.dice.name("i");
        Scope inner = scope.atDepth(1).with(Index.named(i, length(array), false));
        Code value = the.expressions.of((Numeric) array.element(), inner);
        start.add(
                Code.statement(
                        "for (int $0 = l; $0 < $1; $0 += m) $2[$0] = $3;",
                        i,
                        length(array),
                        array.name(),
                        value));
        start.add(Code.statement("barrier(CLK_LOCAL_MEM_FENCE);"));
    }

    /** An array for atomics. */
    Storage counter(Scope scope) {
        String name = the.dice.name("counter");
        boolean local = the.has(Feature.BARRIERS) && the.dice.percent(60);
        var type =
                new Numeric(
                        the.dice.among(
                                List.of(
                                        ScalarType.INT,
                                        ScalarType.UINT,
                                        ScalarType.UINT,
                                        ScalarType.ULONG)),
                        1);
        int length = the.dice.among(1, 3, 8, 40);
        Storage counter = whole(name, local ? "local" : "global", type, Use.COUNTER, length);
        if (!local) return pass(counter, Kind.OUTPUT, name);
        allocateLocal(counter);
        fill(counter, scope);
        end.add(Code.statement("barrier(CLK_LOCAL_MEM_FENCE);"));
        end.add(the.variables.fold(name + "[l % " + length + "]", type));
        return counter;
    }
}
