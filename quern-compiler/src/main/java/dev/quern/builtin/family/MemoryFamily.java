package dev.quern.builtin.family;

import static dev.quern.abi.AddressSpace.CONSTANT;
import static dev.quern.abi.AddressSpace.GENERIC;
import static dev.quern.abi.AddressSpace.GLOBAL;
import static dev.quern.abi.AddressSpace.LOCAL;
import static dev.quern.abi.AddressSpace.PRIVATE;
import static dev.quern.builtin.Row.collective;
import static dev.quern.builtin.Row.pure;
import static dev.quern.builtin.Row.reads;
import static dev.quern.builtin.Row.writes;
import static dev.quern.builtin.Slot.INT;
import static dev.quern.builtin.Slot.SIZE;
import static dev.quern.builtin.Slot.T;
import static dev.quern.builtin.Slot.UINT;
import static dev.quern.builtin.Slot.VOID;
import static dev.quern.builtin.Slot.constPointer;
import static dev.quern.builtin.Slot.pointer;
import static dev.quern.builtin.TypeSet.NUMBERS;
import static dev.quern.builtin.TypeSet.ONCE;
import static dev.quern.options.LanguageVersion.CL2_0;

import dev.quern.abi.AddressSpace;
import dev.quern.builtin.Emitter;
import dev.quern.builtin.Family;
import dev.quern.builtin.IrTypes;
import dev.quern.builtin.Overload;
import dev.quern.builtin.Row;
import dev.quern.builtin.Slot;
import dev.quern.builtin.type.EnumType;
import dev.quern.builtin.type.OpaqueType;
import dev.quern.builtin.type.ScalarType;
import dev.quern.ir.Builder;
import dev.quern.ir.Comparison;
import dev.quern.ir.Constant;
import dev.quern.ir.Fences;
import dev.quern.ir.Op;
import dev.quern.ir.Type;
import dev.quern.ir.Value;

import java.util.List;

/** Fences, copies between global and local memory, questions about generic pointers, and printf. */
public final class MemoryFamily implements Family {
    private static final String COPY_FILE = "memory/async_copy.cl";

    @Override
    public List<Row> rows(String name) {
        return switch (name) {
            case "mem_fence", "read_mem_fence", "write_mem_fence" -> List.of(fence().takes(UINT));
            case "atomic_work_item_fence" -> {
                Slot order = Slot.type(EnumType.MEMORY_ORDER);
                Slot scope = Slot.type(EnumType.MEMORY_SCOPE);
                yield List.of(fence().takes(UINT, order, scope).since(CL2_0));
            }
            case "async_work_group_copy" -> List.of(copy(LOCAL, false), copy(GLOBAL, false));
            case "async_work_group_strided_copy" -> List.of(copy(LOCAL, true), copy(GLOBAL, true));
            case "wait_group_events" ->
                    List.of(
                            collective(ONCE)
                                    .in(PRIVATE, GENERIC)
                                    .takes(INT, pointer(Slot.type(OpaqueType.EVENT)))
                                    .definedIn("memory/async_wait.cl"));
            case "prefetch" ->
                    List.of(
                            reads(NUMBERS)
                                    .in(GLOBAL)
                                    .takes(constPointer(T), SIZE)
                                    .emits(Body.HINT));
            case "get_fence" ->
                    List.of(
                            onGeneric(pointer(VOID), UINT).emits(Body.GET_FENCE),
                            onGeneric(constPointer(VOID), UINT).emits(Body.GET_FENCE));
            // The checker gives to_global, to_local and to_private their types, and calls these, as
            // clang does.
            case "__to_global" -> List.of(narrowing(GLOBAL));
            case "__to_local" -> List.of(narrowing(LOCAL));
            case "__to_private" -> List.of(narrowing(PRIVATE));
            case "printf" -> List.of(printf());
            default -> List.of();
        };
    }

    @Override
    public List<String> names() {
        return Family.words(
                """
                mem_fence read_mem_fence write_mem_fence atomic_work_item_fence
                async_work_group_copy async_work_group_strided_copy wait_group_events prefetch
                get_fence __to_global __to_local __to_private printf
                """);
    }

    private static Row fence() {
        return writes(ONCE).emits(Body.FENCE);
    }

    private static Row copy(AddressSpace to, boolean strided) {
        AddressSpace from = to == LOCAL ? GLOBAL : LOCAL;
        Slot source = constPointer(T).in(from);
        Slot event = Slot.type(OpaqueType.EVENT);
        Row row = collective(NUMBERS).in(to).gives(event).definedIn(COPY_FILE);
        row.with("SOURCE_SPACE", from.keyword()).with("IS_GATHER", to == LOCAL);
        return strided
                ? row.takes(pointer(T), source, SIZE, SIZE, event)
                : row.takes(pointer(T), source, SIZE, event);
    }

    private static Row onGeneric(Slot pointer, Slot result) {
        Row row = pure(ONCE).in(GENERIC).takes(pointer).gives(result);
        return row.since(CL2_0).needs("__opencl_c_generic_address_space");
    }

    private static Row narrowing(AddressSpace space) {
        return onGeneric(pointer(VOID), pointer(VOID).in(space)).unmangled().emits(Body.NARROW);
    }

    /** It has no body: the calls stay until a target exports or lowers them. */
    private static Row printf() {
        Slot format = constPointer(Slot.type(ScalarType.CHAR));
        return writes(ONCE).in(CONSTANT).takes(format).variadic().gives(INT).unmangled();
    }

    private enum Body implements Emitter {
        FENCE,
        HINT,
        GET_FENCE,
        NARROW;

        @Override
        public Value emit(Builder builder, Overload overload, Value[] arguments) {
            Value first = arguments[0];
            return switch (this) {
                // Local memory is only shared within a group, whose atomics and barriers order it.
                case FENCE ->
                        Constant.matches(first, Fences.LOCAL)
                                ? first
                                : builder.emit(Op.FENCE, Type.VOID);
                case HINT -> first;
                case GET_FENCE ->
                        builder.select(
                                pointsInto(builder, first, LOCAL),
                                Constant.i32(Fences.LOCAL),
                                Constant.i32(Fences.GLOBAL));
                case NARROW -> narrow(builder, first, (Type.Pointer) IrTypes.of(overload.result()));
            };
        }

        private static Value narrow(Builder builder, Value pointer, Type.Pointer type) {
            return builder.select(
                    pointsInto(builder, pointer, type.space()),
                    builder.cast(Op.ADDRSPACECAST, pointer, type),
                    Constant.zero(type));
        }

        private static Value pointsInto(Builder builder, Value pointer, AddressSpace space) {
            Value actual = builder.emit(Op.ADDRESS_SPACE, Type.I32, pointer);
            return builder.compare(Comparison.EQ, actual, space.number());
        }
    }
}
