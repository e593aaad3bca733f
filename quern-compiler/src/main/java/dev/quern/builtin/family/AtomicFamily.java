package dev.quern.builtin.family;

import static dev.quern.abi.AddressSpace.GENERIC;
import static dev.quern.abi.AddressSpace.GLOBAL;
import static dev.quern.abi.AddressSpace.LOCAL;
import static dev.quern.abi.AddressSpace.PRIVATE;
import static dev.quern.builtin.Row.writes;
import static dev.quern.builtin.Slot.BOOL;
import static dev.quern.builtin.Slot.T;
import static dev.quern.builtin.Slot.VOID;
import static dev.quern.builtin.Slot.pointer;
import static dev.quern.builtin.Slot.volatilePointer;
import static dev.quern.builtin.type.ScalarType.DOUBLE;
import static dev.quern.builtin.type.ScalarType.FLOAT;
import static dev.quern.builtin.type.ScalarType.INT;
import static dev.quern.builtin.type.ScalarType.LONG;
import static dev.quern.builtin.type.ScalarType.UINT;
import static dev.quern.builtin.type.ScalarType.ULONG;
import static dev.quern.options.LanguageVersion.CL2_0;

import dev.quern.abi.AddressSpace;
import dev.quern.builtin.Family;
import dev.quern.builtin.Row;
import dev.quern.builtin.Slot;
import dev.quern.builtin.TypeSet;
import dev.quern.builtin.type.EnumType;

import java.util.ArrayList;
import java.util.Collections;
import java.util.List;

/**
 * The atomic functions of OpenCL 1.x and 2.0. Each is sequentially consistent across the device,
 * which serves for any order and scope that a program asks for.
 */
public final class AtomicFamily implements Family {
    private static final String EXPLICIT = "_explicit";
    private static final List<String> LEGACY =
            Family.words("add sub xchg inc dec cmpxchg min max and or xor");
    private static final List<String> ARITHMETIC = List.of("add", "sub", "min", "max");
    private static final List<String> BITWISE = List.of("and", "or", "xor");
    private static final String FLOAT_ATOMICS = "cl_ext_float_atomics";

    @Override
    public List<Row> rows(String name) {
        if (name.equals("__atomic_cmpxchg")) {
            Row row = legacy(TypeSet.of(UINT, ULONG), "cmpxchg");
            return List.of(row.in(GLOBAL, LOCAL, GENERIC).internal());
        }
        if (name.startsWith("atom_")) return atom(name.substring("atom_".length()));
        if (!name.startsWith("atomic_")) return List.of();
        String operation = name.substring("atomic_".length());
        if (!LEGACY.contains(operation)) return modern(operation);
        TypeSet types =
                operation.equals("xchg") ? TypeSet.of(INT, UINT, FLOAT) : TypeSet.of(INT, UINT);
        // Only C++ for OpenCL has the generic forms.
        return List.of(legacy(types, operation), legacy(types, operation).in(GENERIC).internal());
    }

    @Override
    public List<String> names() {
        var names = new ArrayList<>(List.of("__atomic_cmpxchg", "atomic_init"));
        for (String operation : LEGACY) {
            names.add("atom_" + operation);
            names.add("atomic_" + operation);
        }
        String operations =
                """
                load store exchange compare_exchange_strong compare_exchange_weak fetch_add
                fetch_sub fetch_min fetch_max fetch_and fetch_or fetch_xor flag_test_and_set
                flag_clear
                """;
        for (String operation : Family.words(operations)) {
            names.add("atomic_" + operation);
            names.add("atomic_" + operation + EXPLICIT);
        }
        return names;
    }

    private static List<Row> atom(String operation) {
        if (!LEGACY.contains(operation)) return List.of();
        return List.of(
                legacy(TypeSet.of(INT, UINT), operation),
                legacy(TypeSet.of(LONG, ULONG), operation).needs("cl_khr_int64_base_atomics"));
    }

    private static Row legacy(TypeSet types, String operation) {
        Slot object = volatilePointer(T);
        Row row = writes(types).in(GLOBAL, LOCAL).gives(T).emits(new AtomicEmitter(operation));
        return switch (operation) {
            case "inc", "dec" -> row.takes(object);
            case "cmpxchg" -> row.takes(object, T, T);
            default -> row.takes(object, T);
        };
    }

    private static List<Row> modern(String name) {
        boolean explicit = name.endsWith(EXPLICIT);
        String operation = explicit ? name.substring(0, name.length() - EXPLICIT.length()) : name;
        TypeSet all = TypeSet.of(INT, UINT, LONG, ULONG, FLOAT, DOUBLE);
        TypeSet flag = TypeSet.of(INT);
        return switch (operation) {
            case "init" -> explicit ? List.of() : forms(false, all, operation, VOID, T);
            case "load" -> forms(explicit, all, operation, T);
            case "store" -> forms(explicit, all, operation, VOID, T);
            case "exchange" -> forms(explicit, all, "xchg", T, T);
            case "flag_test_and_set" -> forms(explicit, flag, operation, BOOL);
            case "flag_clear" -> forms(explicit, flag, operation, VOID);
            case "compare_exchange_strong", "compare_exchange_weak" -> exchanges(explicit, all);
            default -> operation.startsWith("fetch_") ? fetch(explicit, operation) : List.of();
        };
    }

    private static List<Row> fetch(boolean explicit, String name) {
        String operation = name.substring("fetch_".length());
        if (!ARITHMETIC.contains(operation) && !BITWISE.contains(operation)) return List.of();
        List<Row> rows = forms(explicit, TypeSet.of(INT, UINT, LONG, ULONG), operation, T, T);
        // For IR from clang: intptr_t and uintptr_t mixed. Source needs no such forms.
        for (Row row : forms(explicit, TypeSet.of(UINT, ULONG), operation, T, T.signed())) {
            rows.add(row.internal());
        }
        for (Row row : forms(explicit, TypeSet.of(INT, LONG), operation, T, T.unsigned())) {
            rows.add(row.internal());
        }
        if (BITWISE.contains(operation)) return rows;
        for (Row row : forms(explicit, TypeSet.of(FLOAT, DOUBLE), operation, T, T)) {
            rows.add(row.needs(FLOAT_ATOMICS));
        }
        return rows;
    }

    /** The plain form, or the two explicit ones: with an order, and with a scope as well. */
    private static List<Row> forms(
            boolean explicit, TypeSet types, String operation, Slot result, Slot... operands) {
        var rows = new ArrayList<Row>();
        for (List<Slot> tail : tails(explicit, 1)) {
            Row row = onObject(types, List.of(operands), tail).in(GLOBAL, LOCAL, GENERIC);
            rows.add(row.gives(result).emits(new AtomicEmitter(operation)));
        }
        return rows;
    }

    private static List<Row> exchanges(boolean explicit, TypeSet types) {
        var rows = new ArrayList<Row>();
        for (List<Slot> tail : tails(explicit, 2)) {
            for (AddressSpace space : List.of(PRIVATE, GLOBAL, LOCAL, GENERIC)) {
                Row row = onObject(types, List.of(pointer(T).in(space), T), tail);
                rows.add(
                        (space == GENERIC ? row.in(GENERIC) : row.in(GLOBAL, LOCAL))
                                .gives(BOOL)
                                .definedIn("atomic/compare_exchange.cl")
                                .with("EXPECTED_SPACE", space.keyword())
                                .with("EXTRA_PARAMETERS", tail.size()));
            }
        }
        return rows;
    }

    private static List<List<Slot>> tails(boolean explicit, int orderCount) {
        if (!explicit) return List.of(List.of());
        List<Slot> orders = Collections.nCopies(orderCount, Slot.type(EnumType.MEMORY_ORDER));
        var scoped = new ArrayList<>(orders);
        scoped.add(Slot.type(EnumType.MEMORY_SCOPE));
        return List.of(orders, scoped);
    }

    private static Row onObject(TypeSet types, List<Slot> operands, List<Slot> tail) {
        var parameters = new ArrayList<Slot>();
        parameters.add(volatilePointer(T.atomic()));
        parameters.addAll(operands);
        parameters.addAll(tail);
        return writes(types).takes(parameters.toArray(new Slot[0])).since(CL2_0);
    }
}
