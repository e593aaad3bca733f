package dev.quern.fuzz.kernel;

import dev.quern.abi.ScalarType;
import dev.quern.fuzz.kernel.Layout.Numeric;

import java.util.EnumSet;
import java.util.List;
import java.util.Set;

/** Writes lvalues: a path from a variable through members, elements, lanes, casts and choices. */
final class Places {
    private static final int TRIES = 6;

    private final Generation the;
    private final Set<ScalarType> aliasingTypes = EnumSet.noneOf(ScalarType.class);

    /** An lvalue. It is {@code addressable} if a pointer of its type may safely point to it. */
    record Place(Code code, Numeric type, String space, boolean addressable) {}

    Places(Generation generation) {
        the = generation;
    }

    Code read(Numeric type, Scope scope) {
        List<Storage> readable = scope.where(storage -> storage.use() != Storage.Use.COUNTER);
        if (readable.isEmpty()) return the.expressions.constant(type);
        Storage storage = the.dice.among(readable);
        if (!storage.element().equals(type)) storage = the.dice.among(readable);
        Place place = narrowed(within(storage, scope), scope);
        Code value = Code.of(place.type(), "$0", place.code());
        return the.expressions.convert(value, place.type(), type);
    }

    Place writable(Scope scope) {
        Place place = within(the.dice.among(scope.where(Storage::isWritable)), scope);
        if (the.has(Feature.POINTERS) && place.addressable() && the.dice.percent(20)) {
            String space = the.dice.percent(50) ? "" : place.space();
            Code other = address(place.type(), space, scope, addressOf(place, space));
            Code test = the.expressions.condition(scope.deeper());
            Code code = Code.fixed("(*($0 ? $1 : $2))", test, addressOf(place, space), other);
            place = new Place(code, place.type(), space, true);
        }
        return narrowed(place, scope);
    }

    /** A pointer to something writable, or {@code fallback} if nothing of the kind turns up. */
    Code address(Layout type, String space, Scope scope, Code fallback) {
        List<Storage> candidates =
                scope.where(s -> s.isWritable() && (space.isEmpty() || s.space().equals(space)));
        for (int i = 0; i < TRIES && !candidates.isEmpty(); i++) {
            Place place = within(the.dice.among(candidates), scope);
            if (place.addressable() && place.type().equals(type)) return addressOf(place, space);
        }
        return fallback;
    }

    static Code addressOf(Place place, String space) {
        return space.equals(place.space())
                ? Code.fixed("&$0", place.code())
                : Code.fixed("($0 *)&$1", place.type(), place.code());
    }

    /** A scalar or whole vector in a storage. */
    Place within(Storage storage, Scope scope) {
        Code code = storage.pick().apply(scope.deeper());
        Layout layout = storage.element();
        boolean addressable = true;
        while (true) {
            switch (layout) {
                case Numeric type -> {
                    return new Place(code, type, storage.space(), addressable);
                }
                case Layout.Array(Layout element, int length) -> {
                    code = Code.fixed("$0[$1]", code, the.indices.below(length, scope.deeper()));
                    layout = element;
                }
                case Layout.Aggregate(_, boolean isUnion, List<Layout> members) -> {
                    int member = the.dice.below(members.size());
                    code = Code.fixed("$0.f$1", code, member);
                    layout = members.get(member);
                    addressable &= !isUnion;
                }
            }
        }
    }

    /** A name for the type through which C allows access to an object of any other. */
    private String aliasing(ScalarType type) {
        String name = "any_" + type.keyword();
        if (aliasingTypes.add(type)) {
            the.definitions.add(
                    Code.statement(
                            "typedef $0 __attribute__((may_alias)) $1;\n", type.keyword(), name));
        }
        return name;
    }

    /** The place, or now and then a part of it. */
    private Place narrowed(Place place, Scope scope) {
        Numeric type = place.type();
        boolean hasBytes = !type.isFloat() && type.lanes() != 3 && place.addressable();
        if (hasBytes && the.has(Feature.CASTS) && the.dice.percent(25)) {
            ScalarType piece = the.dice.among(Numeric.INTEGERS);
            int count = type.size() / piece.size();
            if (count > 0) {
                Code index = the.indices.below(count, scope.deeper());
                Code code =
                        Code.fixed(
                                "(($0 $1 *)&$2)[$3]",
                                place.space(),
                                aliasing(piece),
                                place.code(),
                                index);
                return new Place(code, new Numeric(piece, 1), place.space(), false);
            }
        }
        if (place.addressable() && the.has(Feature.CASTS) && the.dice.percent(3)) {
            Code code = Code.fixed("(*(volatile $0 $1 *)&$2)", place.space(), type, place.code());
            return new Place(code, type, place.space(), false);
        }
        if (!type.isVector() || the.dice.percent(70)) return place;
        boolean half = type.lanes() != 3 && the.dice.percent(50);
        String lanes =
                half
                        ? the.dice.among("lo", "hi", "even", "odd")
                        : "s" + Integer.toHexString(the.dice.below(type.lanes()));
        var part = new Numeric(type.scalar(), half ? type.lanes() / 2 : 1);
        return new Place(Code.fixed("$0.$1", place.code(), lanes), part, place.space(), false);
    }
}
