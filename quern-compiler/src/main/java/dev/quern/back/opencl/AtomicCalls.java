package dev.quern.back.opencl;

import static org.lwjgl.util.spvc.Spv.SpvOpAtomicFlagClear;
import static org.lwjgl.util.spvc.Spv.SpvOpAtomicFlagTestAndSet;
import static org.lwjgl.util.spvc.Spv.SpvOpAtomicIDecrement;
import static org.lwjgl.util.spvc.Spv.SpvOpAtomicIIncrement;
import static org.lwjgl.util.spvc.Spv.SpvOpIEqual;
import static org.lwjgl.util.spvc.Spv.SpvOpINotEqual;
import static org.lwjgl.util.spvc.Spv.SpvOpLoad;
import static org.lwjgl.util.spvc.Spv.SpvOpStore;

import dev.quern.builtin.IrTypes;
import dev.quern.builtin.Overload;
import dev.quern.builtin.type.ScalarType;
import dev.quern.ir.AtomicOp;
import dev.quern.ir.Type;
import dev.quern.ir.Value;

import org.jspecify.annotations.Nullable;

/**
 * The atomic functions. Those of OpenCL 1.x are relaxed; the others have the order they ask for.
 */
final class AtomicCalls {
    private static final String EXPLICIT = "_explicit";

    private AtomicCalls() {}

    static @Nullable CallWriter find(Overload overload) {
        String name = overload.name();
        if (!name.startsWith("atom_") && !name.startsWith("atomic_")) return null;
        String operation = name.substring(name.indexOf('_') + 1).replace(EXPLICIT, "");
        return switch (operation) {
            case "init", "work_item_fence" -> null;
            case "inc" -> call -> relaxed(call).emit(SpvOpAtomicIIncrement, call.type());
            case "dec" -> call -> relaxed(call).emit(SpvOpAtomicIDecrement, call.type());
            case "cmpxchg" ->
                    call -> relaxed(call).compareExchange(call.id(1), call.id(2), Ordering.RELAXED);
            case "load" -> call -> ordered(call, 1).load();
            case "store" -> call -> ordered(call, 2).store(call.id(1));
            case "exchange" -> call -> ordered(call, 2).update(AtomicOp.XCHG, call.id(1));
            case "flag_test_and_set" ->
                    call -> ordered(call, 1).emit(SpvOpAtomicFlagTestAndSet, Type.I1);
            case "flag_clear" -> call -> ordered(call, 1).emit(SpvOpAtomicFlagClear, Type.VOID);
            case "compare_exchange_strong", "compare_exchange_weak" -> AtomicCalls::compareExchange;
            default -> call -> update(call, operation);
        };
    }

    private static int update(Call call, String operation) {
        ScalarType scalar = call.scalar();
        AtomicOp op =
                AtomicOp.named(
                        operation.replace("fetch_", ""), scalar.isFloating(), scalar.isSigned());
        return (operation.startsWith("fetch_") ? ordered(call, 2) : relaxed(call))
                .update(op, call.id(1));
    }

    private static Atomic relaxed(Call call) {
        return new Atomic(call.code(), call.value(0), call.type(), Ordering.RELAXED);
    }

    private static Atomic ordered(Call call, int orderAt) {
        Ordering ordering = Ordering.of(call, orderAt, orderAt + 1);
        return new Atomic(call.code(), call.value(0), IrTypes.of(call.scalar()), ordering);
    }

    /**
     * Floats are compared by their bits. {@code *expected} is written only on failure, since after
     * a success another work-item may own it.
     */
    private static int compareExchange(Call call) {
        Code code = call.code();
        Value desired = call.value(2);
        Type bits = Type.integer(desired.type().bits());
        int place = code.pointerTo(code.types.of(bits), call.value(1));
        int expected = code.emit(SpvOpLoad, bits, place);
        int replacement =
                code.retype(code.id(desired), code.types.of(desired.type()), code.types.of(bits));
        int found =
                new Atomic(code, call.value(0), bits, Ordering.of(call, 3, 5))
                        .compareExchange(expected, replacement, Ordering.of(call, 4, 5));
        int failed = code.emit(SpvOpINotEqual, Type.I1, found, expected);
        code.onlyIf(failed, () -> code.emit(SpvOpStore, Type.VOID, place, found));
        // Compares again, since Intel's GPU compiler aborts on an OpLogicalNot here.
        return call.emit(SpvOpIEqual, found, expected);
    }
}
