package dev.quern.builtin;

import dev.quern.builtin.type.ScalarType;
import dev.quern.ir.Builder;
import dev.quern.ir.Op;
import dev.quern.ir.Type;
import dev.quern.ir.Value;

/** A body that is one IR operation on the arguments, chosen by the sign of {@code T}. */
record OpEmitter(Op signed, Op unsigned) implements Emitter {
    @Override
    public Value emit(Builder builder, Overload overload, Value[] arguments) {
        ScalarType scalar = overload.binding().first().scalar();
        Op op = scalar == null || scalar.isSigned() ? signed : unsigned;
        Type type = IrTypes.of(overload.result());
        Value[] operands = arguments.clone();
        if (op.kind() == Op.Kind.ARITHMETIC) {
            for (int i = 0; i < operands.length; i++) {
                if (!operands[i].type().isVector())
                    operands[i] = builder.splat(operands[i], type.lanes());
            }
        }
        return builder.emit(op, type, operands);
    }
}
