package dev.quern.back.vulkan.model;

import dev.quern.ir.Builder;
import dev.quern.ir.Constant;
import dev.quern.ir.Op;
import dev.quern.ir.Type;
import dev.quern.ir.Value;

import java.util.ArrayList;
import java.util.List;

/** Splits vectors into scalars, and repacks bits between lanes of different widths. */
public final class Lanes {
    /** The most lanes in a Vulkan vector. */
    public static final int MAX = 4;

    private Lanes() {}

    /** The size of a number or a vector of them. */
    public static int bytes(Type type) {
        return type.storeSize(0);
    }

    /** The lanes of a vector, or a scalar alone. */
    public static List<Value> of(Builder b, Value value) {
        if (!value.type().isVector()) return List.of(value);
        var lanes = new ArrayList<Value>();
        for (int i = 0; i < value.type().lanes(); i++) lanes.add(b.lane(value, i));
        return lanes;
    }

    /**
     * The bits of scalars of one width as scalars of type {@code element}, lowest first. The last
     * is padded with zeros. Doubles need no 64-bit integers on the way.
     */
    public static List<Value> regroup(Builder b, List<Value> scalars, Type element) {
        int from = scalars.getFirst().type().bits();
        int to = element.bits();
        var result = new ArrayList<Value>();
        if (from == to) {
            for (Value scalar : scalars) result.add(b.cast(Op.BITCAST, scalar, element));
        } else if (from == Long.SIZE) {
            Type pair = Type.I32.withLanes(2);
            for (Value scalar : scalars) result.addAll(of(b, b.cast(Op.BITCAST, scalar, pair)));
            return regroup(b, result, element);
        } else if (to == Long.SIZE) {
            List<Value> words = regroup(b, scalars, Type.I32);
            for (int i = 0; i < words.size(); i += 2) {
                Value high = i + 1 < words.size() ? words.get(i + 1) : Constant.i32(0);
                result.add(b.cast(Op.BITCAST, b.vector(List.of(words.get(i), high)), element));
            }
        } else if (from > to) {
            for (Value scalar : scalars) split(b, b.bitsOf(scalar), element, result);
        } else {
            for (int i = 0; i < scalars.size(); i += to / from) {
                int end = Math.min(scalars.size(), i + to / from);
                result.add(join(b, scalars.subList(i, end), element));
            }
        }
        return result;
    }

    private static void split(Builder b, Value whole, Type element, List<Value> parts) {
        for (int at = 0; at < whole.type().bits(); at += element.bits()) {
            Value shifted = at == 0 ? whole : b.op(Op.LSHR, whole, at);
            Value part = b.resize(shifted, Type.integer(element.bits()), false);
            parts.add(b.cast(Op.BITCAST, part, element));
        }
    }

    private static Value join(Builder b, List<Value> parts, Type element) {
        Type integer = Type.integer(element.bits());
        Value whole = b.resize(b.bitsOf(parts.getFirst()), integer, false);
        for (int i = 1; i < parts.size(); i++) {
            Value part = b.resize(b.bitsOf(parts.get(i)), integer, false);
            whole = b.or(whole, b.op(Op.SHL, part, (long) i * parts.get(i).type().bits()));
        }
        return b.cast(Op.BITCAST, whole, element);
    }

    /** A value of a type, from the first bits of these scalars. */
    public static Value assemble(Builder b, List<Value> scalars, Type type) {
        return b.vector(regroup(b, scalars, type.element()).subList(0, type.lanes()));
    }
}
