package dev.quern.fuzz.kernel;

import dev.quern.fuzz.kernel.Layout.Numeric;
import dev.quern.fuzz.kernel.Places.Place;
import dev.quern.fuzz.kernel.Storage.Use;

import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;

/** Writes barriers and atomics whose outcome does not depend on the order of work-items. */
final class Sharing {
    /** The array that sums what atomics return. Every function has it. */
    static final String LEDGER = "ledger";

    /** The one size that every device has. */
    static final String SUB_GROUP_SIZE = "__attribute__((intel_reqd_sub_group_size(8))) ";

    /** Each commutative atomic, and the value that it stores: {@code $0} is the old one. */
    private static final Map<String, String> UPDATES =
            Map.of(
                    "add", "($2)((ulong)$0 + (ulong)$1)",
                    "sub", "($2)((ulong)$0 - (ulong)$1)",
                    "min", "min($0, $1)",
                    "max", "max($0, $1)",
                    "and", "($0 & $1)",
                    "or", "($0 | $1)",
                    "xor", "($0 ^ $1)");

    private final Generation the;

    /** The one operation that each counter takes. */
    private final Map<String, String> operations = new HashMap<>();

    /** Whether a counter's updates go in the ledger, which balances only if all of them do. */
    private final Map<String, Boolean> recorded = new HashMap<>();

    Sharing(Generation generation) {
        the = generation;
    }

    Code collective(Scope scope) {
        List<Storage> tiles = scope.usedAs(Use.TILE);
        return the.dice
                .<Code>menu()
                .or(1, () -> Code.statement("barrier(CLK_LOCAL_MEM_FENCE);"))
                .or(3, () -> groupFunction(scope))
                .or(the.has(Feature.SUB_GROUPS), 8, () -> subGroupFunction(scope))
                .or(!tiles.isEmpty(), 5, () -> phases(tiles))
                .or(!tiles.isEmpty(), 6, () -> exchange(the.dice.among(tiles), scope))
                .or(!tiles.isEmpty(), 4, () -> new Trees(the).over(the.dice.among(tiles)))
                .take();
    }

    /** Sums of floats are exact in any order, and a signed sum might overflow. */
    private Code groupFunction(Scope scope) {
        Numeric type = the.type().element();
        if (type.bits() < 32) type = Numeric.UINT;
        String operation = the.dice.among("add", "add", "min", "max");
        if (operation.equals("add") && !type.isFloat()) type = type.integer(false);
        String call =
                the.dice.among(
                        "reduce_$0($1)",
                        "reduce_$0($1)",
                        "scan_inclusive_$0($1)",
                        type.isFloat() ? "scan_exclusive_add($1)" : "scan_exclusive_$0($1)",
                        "broadcast($1" + ", 0".repeat(the.geometry.dimensions) + ")",
                        "any($1 > 3) != 0",
                        "all($1 > 3) != 0");
        return Code.statement(
                "{\n$2 agreed = work_group_" + call + ";\n$3}",
                operation,
                the.expressions.of(type, scope),
                type,
                the.variables.fold("agreed", type));
    }

    Code subGroupFunction(Scope scope) {
        String call =
                the.dice.among(
                        "sub_group_reduce_add($0)",
                        "sub_group_reduce_min($0)",
                        "sub_group_scan_inclusive_max($0)",
                        "sub_group_scan_exclusive_add($0)",
                        "sub_group_broadcast($0, k % get_sub_group_size())",
                        "sub_group_shuffle($0, $1 % get_sub_group_size())",
                        "!sub_group_any($0 & 1)",
                        "!sub_group_all($0 & 6)",
                        "$0 + get_sub_group_id() * 8 + get_sub_group_local_id()");
        Code value = the.expressions.of(Numeric.UINT, scope);
        return Code.statement("r ^= " + call + ";", value, the.expressions.of(Numeric.UINT, scope));
    }

    static String barrier(Storage tile) {
        return "barrier(CLK_LOCAL_MEM_FENCE"
                + (tile.space().equals("local") ? ");" : " | CLK_GLOBAL_MEM_FENCE);");
    }

    private Code exchange(Storage tile, Scope scope) {
        Index slot = the.indices.permute(the.geometry.localId());
        int length = the.buffers.length(tile);
        Code store = Code.fixed("$0[$1] = next;", tile.name(), slot.code());
        if (slot.bound() > length)
            store = Code.fixed("if ($0 < $1) $2", slot.code(), length, store);
        Code wanted = the.dice.percent(30) ? the.expressions.condition(scope) : Code.fixed("1");
        return Code.statement(
                "{\n$0 next = $1;\nbool wanted = $2;\n$3\nif (wanted) $4\n$3\n}",
                tile.element(),
                the.expressions.of((Numeric) tile.element(), scope),
                wanted,
                barrier(tile),
                store);
    }

    /** Single accesses between barriers, of which some order nothing and some only seem not to. */
    private Code phases(List<Storage> tiles) {
        var barrier = Code.statement("barrier(CLK_LOCAL_MEM_FENCE | CLK_GLOBAL_MEM_FENCE);");
        Index own = the.dice.percent(50) ? the.geometry.localId() : the.geometry.localIdInRows(0);
        var steps = new ArrayList<>(List.of(barrier));
        for (int i = the.dice.between(2, 4); i > 0; i--) {
            Storage tile = the.dice.among(tiles);
            steps.add(the.dice.percent(50) ? storeNear(own, tile) : loadNear(own, tile));
            steps.add(barrier);
        }
        return Code.block(steps);
    }

    private Code storeNear(Index own, Storage tile) {
        Index slot = the.dice.percent(60) ? own : the.indices.permute(own);
        if (slot.bound() > the.buffers.length(tile)) slot = own;
        Code value = Code.of(Numeric.UINT, "(r + (uint)g)");
        return Code.statement(
                "$0[$1] = $2;",
                tile.name(),
                slot.code(),
                the.expressions.convert(
                        Code.of(Numeric.UINT, "($0 << 21 | $0)", value),
                        Numeric.UINT,
                        (Numeric) tile.element()));
    }

    private Code loadNear(Index own, Storage tile) {
        var type = (Numeric) tile.element();
        int length = the.buffers.length(tile);
        if (!type.isFloat() && type.lanes() != 3 && the.dice.percent(15))
            return Code.statement(
                    "r += (($0 uchar *)$1)[$2];", tile.space(), tile.name(), own.code());
        Index near =
                the.dice
                        .<Index>menu()
                        .or(4, () -> own)
                        .or(2, () -> own.map(own.bound() + 1, "($0 + $1)", 1))
                        .or(1, () -> own.map(own.bound(), "($0 / $1)", 2))
                        .or(1, () -> the.geometry.localIdInRows(1))
                        .take();
        return the.variables.fold(
                tile.name() + "[" + the.indices.fit(near, length).code() + "]", type);
    }

    Code atomic(Scope scope) {
        for (Storage storage : scope.usedAs(Use.OWNED)) {
            boolean shared = storage.space().equals("global") || storage.space().equals("local");
            if (shared && storage.element().equals(Numeric.UINT) && the.dice.percent(30)) {
                return uncontended(the.places.within(storage, scope), scope);
            }
        }
        Storage counter = the.dice.among(scope.usedAs(Use.COUNTER));
        Numeric type = (Numeric) counter.element();
        String operation =
                operations.computeIfAbsent(
                        counter.name(),
                        _ ->
                                the.dice.among(
                                        "add", "add", "add", "sub", "min", "max", "and", "or",
                                        "xor"));
        String prefix = type.bits() == 64 ? "atom_" : "atomic_";
        Code target = counter.pick().apply(the.dice.percent(40) ? scope.uniform() : scope.deeper());
        Code value = the.expressions.of(type, the.dice.percent(30) ? scope.uniform() : scope);
        if (!recorded.computeIfAbsent(counter.name(), _ -> the.dice.percent(55)))
            return Code.statement("$0$1(&$2, $3);", prefix, operation, target, value);
        Code stored = Code.fixed(UPDATES.getOrDefault(operation, ""), "old", "operand", type);
        String update =
                the.dice.percent(25)
                        ? "$0 old, seen = 0;\ndo {\nold = seen;\nseen = $1cmpxchg(&$3, old, $5);\n} while (seen != old);"
                        : "$0 old = $1$2(&$3, operand);";
        // Each update adds f(new) - f(old), so in any order the sum is f(last) - f(first).
        return Code.statement(
                "{\n$0 operand = $4;\n"
                        + update
                        + "\nuint before = old, after = $5;\natomic_add($6, after * after - before * before);\n}",
                type,
                prefix,
                operation,
                target,
                value,
                stored,
                LEDGER);
    }

    /** An atomic on a work-item's own slot, where the result is known. */
    private Code uncontended(Place place, Scope scope) {
        String call =
                the.dice.among(
                        "atomic_xchg(&$0, $1)",
                        "atomic_add(&$0, $1)",
                        "atomic_inc(&$0)",
                        "atomic_dec(&$0)",
                        "atomic_min(&$0, $1)",
                        "atomic_cmpxchg(&$0, $1, 7u)");
        return Code.statement(
                "r = " + call + ";", place.code(), the.expressions.of(Numeric.UINT, scope));
    }
}
