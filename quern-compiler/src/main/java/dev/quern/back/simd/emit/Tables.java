package dev.quern.back.simd.emit;

import dev.quern.analysis.Affine;
import dev.quern.analysis.IntRange;
import dev.quern.analysis.Ranges;
import dev.quern.back.simd.plan.Allocation;
import dev.quern.back.simd.plan.Pointee;
import dev.quern.ir.Builder;
import dev.quern.ir.Comparison;
import dev.quern.ir.Constant;
import dev.quern.ir.Function;
import dev.quern.ir.Inst;
import dev.quern.ir.Op;
import dev.quern.ir.Type;
import dev.quern.ir.Value;

import org.jspecify.annotations.Nullable;

import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Objects;

/**
 * Looks up in a small table, such as an S-box or a palette, by permuting the registers that hold
 * it. With AVX-512 that is several times faster than a gather.
 */
final class Tables {
    private static final int REGISTER_BYTES = 64;
    private static final int LARGEST_TABLE = 16 * REGISTER_BYTES;

    /**
     * The part of an allocation that an access can reach.
     *
     * @param start the offset of its first entry
     * @param index each lane's entry
     * @param wraps whether an index wraps on the way to the last entry, which then lies elsewhere
     */
    record Window(Value start, int entries, Value index, Value wraps) {}

    private final LaneBuilder lanes;
    private final Builder b;
    private final WideValues values;
    private final Vectorizer vectorizer;

    Tables(LaneBuilder lanes, WideValues values, Vectorizer vectorizer) {
        this.lanes = lanes;
        this.values = values;
        this.vectorizer = vectorizer;
        b = lanes.b;
    }

    /** Null unless the access has one index that differs between lanes, and that index is small. */
    @Nullable Window windowOf(ResolvedAccess access, int size) {
        Pointee address = Pointee.of(access.inst());
        Allocation allocation = vectorizer.plan.of(address.origin());
        if (!vectorizer.processor.permutes(size)
                || !vectorizer.variant.smallBuffers()
                || allocation == null) return null;
        Affine sum = Affine.of(address.offset(), values::seesOperandsOf);
        List<Value> varying =
                sum.terms().keySet().stream()
                        .filter(term -> !values.shape(term).isUniform())
                        .toList();
        if (varying.size() != 1
                || !Objects.equals(sum.terms().get(varying.getFirst()), (long) size)) return null;
        Value index = varying.getFirst();
        IntRange range = Ranges.of(index);
        long last = range.umax();
        // A window that leaves its allocation would always take the slow path.
        long room =
                allocation.isArgument()
                        ? LARGEST_TABLE
                        : Math.min(LARGEST_TABLE, allocation.size());
        if (range.min() != 0 || last >= Math.min(256, room / size)) return null;
        Value start = valueAt(address.offset(), index, 0);
        Value wraps = Constant.FALSE;
        if (!sum.showsWraps()) {
            Value span = b.sub(valueAt(address.offset(), index, last), start);
            wraps = b.compare(Comparison.NE, span, last * size);
        }
        return new Window(start, (int) last + 1, lanes.vector(values.get(index)), wraps);
    }

    /** Computes a part of an offset for a lane whose index is {@code entry}. */
    private Value valueAt(Value part, Value index, long entry) {
        if (part.equals(index)) return Constant.of(index.type(), entry);
        if (values.shape(part).isUniform()) return values.get(part).first();
        var inst = (Inst) part;
        Value[] operands = inst.operands();
        Arrays.setAll(operands, i -> valueAt(operands[i], index, entry));
        return b.emitLike(inst, inst.type(), operands);
    }

    /** Loads each lane's entry of a window that is in bounds. */
    Value load(ResolvedAccess access, Window window, Type element) {
        Type integer = Type.integer(element.bits());
        int perRegister = 8 * REGISTER_BYTES / element.bits();
        var registers = new ArrayList<Value>();
        for (int first = 0; first < window.entries(); first += perRegister) {
            int count = Math.min(perRegister, window.entries() - first);
            Value pointer =
                    b.ptrAdd(
                            b.ptrAdd(access.base(), window.start()),
                            (long) first * element.bits() / 8);
            Type type = integer.withLanes(perRegister);
            Value mask =
                    lanes.pick(
                            Constant.of(type.withElement(Type.I1), 1),
                            Constant.zero(type.withElement(Type.I1)),
                            perRegister,
                            i -> i < count ? 0 : perRegister);
            registers.add(
                    count == perRegister
                            ? access.load(b, type, pointer)
                            : access.load(b, Op.MASKED_LOAD, type, pointer, mask));
        }
        Value indices = b.resize(window.index(), lanes.vectorType(integer), false);
        var pieces = new ArrayList<Value>();
        for (int done = 0; done < lanes.count; done += perRegister) {
            int first = done;
            pieces.add(
                    choose(
                            LaneBuilder.padded(registers),
                            lanes.pick(indices, perRegister, i -> (first + i) % lanes.count)));
        }
        return b.cast(
                Op.BITCAST,
                lanes.pick(lanes.concatenate(pieces), lanes.count, i -> i),
                lanes.vectorType(element));
    }

    /**
     * One instruction chooses within two registers, and each further bit of the index between
     * halves.
     */
    private Value choose(List<Value> registers, Value index) {
        if (registers.size() <= 2)
            return b.call(
                    permutation(index.type()), registers.getFirst(), index, registers.getLast());
        int half = registers.size() / 2;
        Value upper =
                b.compare(
                        Comparison.NE, b.op(Op.AND, index, (long) half * index.type().lanes()), 0);
        return b.select(
                upper,
                choose(registers.subList(half, 2 * half), index),
                choose(registers.subList(0, half), index));
    }

    private Function permutation(Type type) {
        String element =
                switch (type.bits()) {
                    case 8 -> "qi";
                    case 16 -> "hi";
                    case 32 -> "d";
                    default -> "q";
                };
        String name = "llvm.x86.avx512.vpermi2var." + element + ".512";
        Function known = vectorizer.output.function(name);
        if (known != null) return known;
        Function declared = vectorizer.output.addFunction(name, type, List.of(type, type, type));
        declared.traits().add(Function.Trait.PURE);
        return declared;
    }
}
