package dev.quern.back.simd.emit;

import dev.quern.analysis.Affine;
import dev.quern.back.simd.plan.Shape;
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
 * @param wraps for a linear shape, emits whether lanes may lie out of bounds although their strides
 *     from lane 0 do not lead there
 */
record LaneOffsets(
        Shape shape, @Nullable Value first, Supplier<Scaled> scaled, Supplier<Value> wraps) {
    /** How an index is extended and scaled. */
    enum Index {
        SIGNED,
        UNSIGNED,
        /** One of 64 bits whose product with its scale must not wrap. */
        GUARDED
    }

    /** The offsets as {@code start + scale * index}, where the index may have just 32 bits. */
    record Scaled(Value start, long scale, Value index, Index kind) {
        /** Whether the index counts elements from the allocation's start. */
        boolean isFromStart() {
            return scale > 0 && scale <= 1L << 31 && Constant.matches(start, 0);
        }

        Scaled plus(Builder b, Value more) {
            return new Scaled(
                    Constant.matches(start, 0) ? more : b.add(start, more), scale, index, kind);
        }

        Scaled times(Builder b, long factor) {
            return new Scaled(
                    Constant.matches(start, 0) ? start : b.op(Op.MUL, start, factor),
                    scale * factor,
                    index,
                    kind);
        }

        /** The offset for each element of {@code indices}, cut to the width of {@code type}. */
        Value apply(LaneBuilder lanes, Value indices, Type type) {
            Builder b = lanes.b;
            Value product =
                    b.op(
                            kind == Index.GUARDED && type.equals(Type.I64) ? Op.SCALE : Op.MUL,
                            b.resize(
                                    indices,
                                    indices.type().withElement(type),
                                    kind != Index.UNSIGNED),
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

    /** A vector of offsets that are probably a stride apart. */
    static LaneOffsets likely(long stride, Value vector) {
        var scaled = new Scaled(Constant.i64(0), 1, vector, Index.SIGNED);
        return new LaneOffsets(Shape.likely(stride), null, () -> scaled, () -> Constant.FALSE);
    }

    /** The offsets that {@code offset} gives in the current block, with {@code bias} added. */
    static LaneOffsets of(
            Value offset, Value bias, WideValues values, LaneBuilder lanes, boolean narrow) {
        Shape shape = values.shape(offset);
        boolean biased = !Constant.matches(bias, 0);
        Value first = shape.isLinear() ? values.get(offset).first() : null;
        if (first != null && biased) first = lanes.b.add(first, bias);
        return new LaneOffsets(
                shape,
                first,
                () -> {
                    Scaled scaled = split(offset, values.block, values, lanes, narrow);
                    return biased ? scaled.plus(lanes.b, bias) : scaled;
                },
                () -> {
                    if (shape.kind() != Shape.Kind.WRAPPING) return Constant.FALSE;
                    boolean shown =
                            !biased && Affine.of(offset, values::seesOperandsOf).showsWraps();
                    return shown ? Constant.FALSE : LaneBuilder.wraps(values.get(offset));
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
            } else if (inst.op() == Op.SCALE) {
                Value index = lanes.vector(values.get(inst.operand(0), at));
                return new Scaled(Constant.i64(0), Affine.factorOf(inst), index, Index.GUARDED);
            } else if (Affine.factorOf(inst) != 0) {
                return split(inst.operand(0), at, values, lanes, narrow)
                        .times(b, Affine.factorOf(inst));
            } else if (narrow
                    && (inst.op() == Op.SEXT || inst.op() == Op.ZEXT)
                    && inst.operand(0).type().bits() <= 32) {
                boolean signed = inst.op() == Op.SEXT;
                Value index = lanes.vector(values.get(inst.operand(0), at));
                index = b.resize(index, lanes.vectorType(Type.I32), signed);
                return new Scaled(
                        Constant.i64(0), 1, index, signed ? Index.SIGNED : Index.UNSIGNED);
            }
        }
        return new Scaled(Constant.i64(0), 1, lanes.vector(values.get(value, use)), Index.SIGNED);
    }
}
