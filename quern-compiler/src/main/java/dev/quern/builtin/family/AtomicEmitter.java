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

import java.util.Objects;

/** An atomic function that is one access to the {@code T} that its first argument points to. */
record AtomicEmitter(Action action) implements Emitter {
    enum Action {
        INIT,
        LOAD,
        STORE,
        CLEAR,
        TEST_AND_SET,
        CMPXCHG,
        INC,
        DEC,
        XCHG,
        ADD,
        SUB,
        MIN,
        MAX,
        AND,
        OR,
        XOR
    }

    @Override
    public Value emit(Builder builder, Overload overload, Value[] arguments) {
        ScalarType scalar = Objects.requireNonNull(overload.binding().first().scalar());
        Type type = IrTypes.of(scalar);
        int size = type.bits() / Byte.SIZE;
        Value object = arguments[0];
        Value one = Constant.of(type, 1);
        return switch (action) {
            case INIT -> builder.store(object, arguments[1], size);
            case LOAD -> builder.load(type, object, size).withFlags(Flags.ATOMIC);
            case STORE -> builder.store(object, arguments[1], size).withFlags(Flags.ATOMIC);
            case CLEAR -> builder.store(object, Constant.zero(type), size).withFlags(Flags.ATOMIC);
            case TEST_AND_SET ->
                    builder.compare(Comparison.NE, builder.atomic(AtomicOp.XCHG, object, one), 0);
            case CMPXCHG -> builder.access(Op.CMPXCHG, type, size, arguments);
            case INC -> builder.atomic(AtomicOp.ADD, object, one);
            case DEC -> builder.atomic(AtomicOp.SUB, object, one);
            default -> builder.atomic(update(scalar), object, arguments[1]);
        };
    }

    private AtomicOp update(ScalarType scalar) {
        boolean real = scalar.isFloating();
        return switch (action) {
            case ADD -> real ? AtomicOp.FADD : AtomicOp.ADD;
            case SUB -> real ? AtomicOp.FSUB : AtomicOp.SUB;
            case MIN -> real ? AtomicOp.FMIN : scalar.isSigned() ? AtomicOp.MIN : AtomicOp.UMIN;
            case MAX -> real ? AtomicOp.FMAX : scalar.isSigned() ? AtomicOp.MAX : AtomicOp.UMAX;
            case AND -> AtomicOp.AND;
            case OR -> AtomicOp.OR;
            case XOR -> AtomicOp.XOR;
            default -> AtomicOp.XCHG;
        };
    }
}
