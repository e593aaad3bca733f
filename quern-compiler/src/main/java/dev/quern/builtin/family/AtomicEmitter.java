package dev.quern.builtin.family;

import dev.quern.builtin.Emitter;
import dev.quern.builtin.IrTypes;
import dev.quern.builtin.Overload;
import dev.quern.builtin.type.ScalarType;
import dev.quern.ir.AtomicOp;
import dev.quern.ir.Builder;
import dev.quern.ir.Comparison;
import dev.quern.ir.Constant;
import dev.quern.ir.Flags;
import dev.quern.ir.Op;
import dev.quern.ir.Type;
import dev.quern.ir.Value;

/**
 * An atomic function that is one access to the {@code T} that its first argument points to.
 *
 * @param operation its word in the function's name, such as {@code load} or {@code add}
 */
record AtomicEmitter(String operation) implements Emitter {

    @Override
    public Value emit(Builder builder, Overload overload, Value[] arguments) {
        ScalarType scalar = overload.scalar();
        Type type = IrTypes.of(scalar);
        int size = type.bits() / Byte.SIZE;
        Value object = arguments[0];
        Value one = Constant.of(type, 1);
        return switch (operation) {
            case "init" -> builder.store(object, arguments[1], size);
            case "load" -> builder.load(type, object, size).withFlags(Flags.ATOMIC);
            case "store" -> builder.store(object, arguments[1], size).withFlags(Flags.ATOMIC);
            case "flag_clear" ->
                    builder.store(object, Constant.zero(type), size).withFlags(Flags.ATOMIC);
            case "flag_test_and_set" ->
                    builder.compare(Comparison.NE, builder.atomic(AtomicOp.XCHG, object, one), 0);
            case "cmpxchg" -> builder.access(Op.CMPXCHG, type, size, arguments);
            case "inc" -> builder.atomic(AtomicOp.ADD, object, one);
            case "dec" -> builder.atomic(AtomicOp.SUB, object, one);
            default ->
                    builder.atomic(
                            AtomicOp.named(operation, scalar.isFloating(), scalar.isSigned()),
                            object,
                            arguments[1]);
        };
    }
}
