package dev.quern.builtin.family;

import static dev.quern.builtin.Row.collective;
import static dev.quern.builtin.Row.pure;
import static dev.quern.builtin.Row.writes;
import static dev.quern.builtin.Slot.BOOL;
import static dev.quern.builtin.Slot.INT;
import static dev.quern.builtin.Slot.UINT;
import static dev.quern.builtin.Slot.VOID;
import static dev.quern.builtin.TypeSet.ONCE;

import dev.quern.abi.AddressSpace;
import dev.quern.builtin.Family;
import dev.quern.builtin.PipeFunction;
import dev.quern.builtin.Row;
import dev.quern.builtin.Slot;
import dev.quern.builtin.type.OpaqueType;
import dev.quern.builtin.type.PipeType;
import dev.quern.builtin.type.ScalarType;
import dev.quern.builtin.type.SpecialType;
import dev.quern.options.LanguageVersion;

import java.util.ArrayList;
import java.util.List;

/**
 * Pipes. The functions that programs call have no bodies: they stay until a target exports or
 * lowers them. Lowered code calls the internal ones, which work on a ring buffer in global memory.
 */
public final class PipeFamily implements Family {
    private static final Slot RESERVATION = Slot.type(OpaqueType.RESERVATION);
    private static final Slot RING = Slot.pointer(UINT).in(AddressSpace.GLOBAL);
    private static final Slot CLAIM = Slot.type(ScalarType.ULONG);

    @Override
    public List<Row> rows(String name) {
        PipeFunction function = PipeFunction.withSymbol(name);
        if (function != null) return List.of(ofPipes(row(function)).unmangled());
        return switch (name) {
            case "is_valid_reserve_id" ->
                    List.of(ofPipes(pure(ONCE).takes(RESERVATION).gives(BOOL)));
            case "__ring_claim" -> onRing(writes(ONCE).takes(RING, UINT, INT).gives(CLAIM));
            case "__ring_sub_group_claim", "__ring_work_group_claim" ->
                    onRing(collective(ONCE).takes(RING, UINT, INT).gives(CLAIM));
            case "__ring_slot" -> onRing(writes(ONCE).takes(RING, CLAIM, UINT).gives(INT));
            case "__ring_count", "__ring_capacity" -> onRing(writes(ONCE).takes(RING).gives(UINT));
            default -> List.of();
        };
    }

    @Override
    public List<String> names() {
        var names =
                new ArrayList<>(
                        Family.words(
                                """
                                is_valid_reserve_id __ring_claim __ring_sub_group_claim __ring_work_group_claim
                                __ring_slot __ring_count __ring_capacity
                                """));
        for (PipeFunction function : PipeFunction.all()) names.add(function.symbol());
        return names;
    }

    private static Row row(PipeFunction function) {
        Slot pipe = Slot.type(new PipeType(SpecialType.VOID, function.access()));
        Slot packet = function.reads() ? Slot.pointer(VOID) : Slot.constPointer(VOID);
        Row row =
                function.scope() == PipeFunction.Scope.WORK_ITEM ? writes(ONCE) : collective(ONCE);
        row.in(AddressSpace.GENERIC);
        if (function.scope() == PipeFunction.Scope.SUB_GROUP) row.needs("cl_khr_subgroups");
        return switch (function.action()) {
            case MOVE -> row.takes(pipe, packet, UINT, UINT).gives(INT);
            case MOVE_RESERVED -> row.takes(pipe, RESERVATION, UINT, packet, UINT, UINT).gives(INT);
            case RESERVE -> row.takes(pipe, UINT, UINT, UINT).gives(RESERVATION);
            case COMMIT -> row.takes(pipe, RESERVATION, UINT, UINT);
            case COUNT, CAPACITY -> row.takes(pipe, UINT, UINT).gives(UINT);
        };
    }

    private static Row ofPipes(Row row) {
        return row.since(LanguageVersion.CL2_0).needs("__opencl_c_pipes");
    }

    private static List<Row> onRing(Row row) {
        return List.of(row.internal().definedIn("pipe/ring.cl"));
    }
}
