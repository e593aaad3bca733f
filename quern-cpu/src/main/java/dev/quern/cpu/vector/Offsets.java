package dev.quern.cpu.vector;

import dev.quern.ir.Block;
import dev.quern.ir.Builder;
import dev.quern.ir.Constant;
import dev.quern.ir.Inst;
import dev.quern.ir.Op;
import dev.quern.ir.Type;
import dev.quern.ir.Value;

import org.jspecify.annotations.Nullable;

import java.util.Objects;
import java.util.function.Supplier;

/**
 * Each lane's byte offset in an allocation. Vectors are emitted only when asked for, which for a
 * linear access is in cold code.
 *
 * @param first lane 0's offset, if the shape is linear
 */
record Offsets(Shape shape, @Nullable Value first, Supplier<Scaled> scaled) {
    /** The offsets as {@code start + scale * index}, where the index may have just 32 bits. */
    record Scaled(Value start, long scale, Value index, boolean signed) {
        Scaled plus(Builder b, Value more) {
            return new Scaled(
                    Constant.matches(start, 0) ? more : b.add(start, more), scale, index, signed);
        }

        Scaled times(Builder b, long factor) {
            return new Scaled(
                    Constant.matches(start, 0) ? start : b.op(Op.MUL, start, factor),
                    scale * factor,
                    index,
                    signed);
        }

        /** The offset for each element of {@code indices}, cut to the width of {@code type}. */
        Value apply(LaneBuilder lanes, Value indices, Type type) {
            Builder b = lanes.b;
            Value product =
                    b.op(
                            Op.MUL,
                            b.resize(indices, indices.type().withElement(type), signed),
                            scale);
            return lanes.mixed(Op.ADD, product, b.resize(start, type, false));
        }

        Value vector(LaneBuilder lanes, Type type) {
            return apply(lanes, index, type);
        }
    }

    /** Lane 0's offset, for a linear shape. */
    Value linearStart() {
        return Objects.requireNonNull(first);
    }

    /** The offsets that {@code offset} gives in the current block, with {@code bias} added. */
    static Offsets of(
            Value offset, Value bias, WideValues values, LaneBuilder lanes, boolean narrow) {
        Shape shape = values.shape(offset);
        boolean biased = !Constant.matches(bias, 0);
        Value first = shape.isLinear() ? values.get(offset).first() : null;
        if (first != null && biased) first = lanes.b.add(first, bias);
        return new Offsets(
                shape,
                first,
                () -> {
                    Scaled scaled = split(offset, values.block, values, lanes, narrow);
                    return biased ? scaled.plus(lanes.b, bias) : scaled;
                });
    }

    private static Scaled split(
            Value value, Block use, WideValues values, LaneBuilder lanes, boolean narrow) {
        Builder b = lanes.b;
        if (value instanceof Inst inst && values.seesOperandsOf(inst)) {
            Block at = inst.parent();
            if (inst.op() == Op.ADD) {
                for (int i = 0; i < 2; i++) {
                    Wide term = values.get(inst.operand(i), at);
                    if (term.isUniform())
                        return split(inst.operand(1 - i), at, values, lanes, narrow)
                                .plus(b, term.first());
                }
            } else if ((inst.op() == Op.MUL || inst.op() == Op.SHL)
                    && inst.operand(1) instanceof Constant.Scalar factor) {
                return split(inst.operand(0), at, values, lanes, narrow)
                        .times(b, inst.op() == Op.MUL ? factor.bits() : 1L << factor.bits());
            } else if (narrow
                    && (inst.op() == Op.SEXT || inst.op() == Op.ZEXT)
                    && inst.operand(0).type().bits() <= 32) {
                boolean signed = inst.op() == Op.SEXT;
                Value index =
                        b.resize(
                                lanes.vector(values.get(inst.operand(0), at)),
                                lanes.vectorType(Type.I32),
                                signed);
                return new Scaled(Constant.i64(0), 1, index, signed);
            }
        }
        return new Scaled(Constant.i64(0), 1, lanes.vector(values.get(value, use)), true);
    }
}
