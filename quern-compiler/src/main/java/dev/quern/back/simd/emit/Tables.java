package dev.quern.back.simd.emit;

import dev.quern.back.simd.isa.Lookup;
import dev.quern.back.simd.plan.Pointee;
import dev.quern.back.simd.plan.Strategy;
import dev.quern.ir.Builder;
import dev.quern.ir.Comparison;
import dev.quern.ir.Constant;
import dev.quern.ir.Function;
import dev.quern.ir.Inst;
import dev.quern.ir.Op;
import dev.quern.ir.Type;
import dev.quern.ir.Value;

import java.util.ArrayList;
import java.util.Arrays;
import java.util.Collections;
import java.util.List;

/**
 * Reads a table, such as an S-box or a palette, whose index has a known range. One test then checks
 * all lanes. A small table is looked up by permuting the registers that hold it, which is several
 * times faster than a gather.
 */
final class Tables {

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

    Window windowOf(ResolvedAccess access, Strategy.Table table, int size) {
        Pointee address = Pointee.of(access.inst());
        Value index = table.index();
        long last = table.entries() - 1L;
        Value start = valueAt(address.offset(), index, 0);
        Value wraps = Constant.FALSE;
        if (!table.showsWraps()) {
            Value span = b.sub(valueAt(address.offset(), index, last), start);
            wraps = b.compare(Comparison.NE, span, last * size);
        }
        return new Window(start, table.entries(), lanes.vector(values.get(index)), wraps);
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
    Value load(ResolvedAccess access, Window window, Lookup lookup, Type element) {
        Type integer = Type.integer(element.bits());
        int size = element.storeSize(64);
        int perRegister = lookup.registerBytes() / size;
        Type units =
                Type.integer(8 * lookup.unit()).withLanes(lookup.registerBytes() / lookup.unit());
        Value table = b.ptrAdd(access.base(), window.start());
        var registers = new ArrayList<Value>();
        for (int first = 0; first < window.entries(); first += perRegister) {
            Value register =
                    loadRegister(
                            access,
                            b.ptrAdd(table, (long) first * size),
                            integer.withLanes(perRegister),
                            window.entries() - first);
            registers.add(b.cast(Op.BITCAST, register, units));
        }
        while (registers.size() < lookup.registers()) registers.add(registers.getLast());
        Value indices = b.resize(window.index(), lanes.vectorType(integer), false);
        var pieces = new ArrayList<Value>();
        for (int done = 0; done < lanes.count; done += perRegister) {
            int first = done;
            pieces.add(
                    choose(
                            lookup,
                            LaneBuilder.padded(registers),
                            lanes.pick(indices, perRegister, i -> (first + i) % lanes.count)));
        }
        return b.cast(
                Op.BITCAST,
                lanes.pick(lanes.concatenate(pieces), lanes.count, i -> i),
                lanes.vectorType(element));
    }

    /** Fills a register, as far as the entries that are {@code left} go. */
    private Value loadRegister(ResolvedAccess access, Value pointer, Type type, int left) {
        if (left >= type.lanes()) return access.load(b, type, pointer);
        if (left == 1) return b.splat(access.load(b, type.element(), pointer), type.lanes());
        if (!vectorizer.processor.hasMaskRegisters())
            return lanes.pick(
                    access.load(b, type.withLanes(left), pointer),
                    type.lanes(),
                    i -> Math.min(i, left - 1));
        Type flags = type.withElement(Type.I1);
        Value mask =
                lanes.pick(
                        Constant.of(flags, 1),
                        Constant.zero(flags),
                        type.lanes(),
                        i -> i < left ? 0 : type.lanes());
        return access.load(b, Op.MASKED_LOAD, type, pointer, mask);
    }

    /**
     * One instruction chooses within its registers, and each further bit of the index between
     * halves.
     */
    Value choose(Lookup lookup, List<Value> registers, Value index) {
        if (registers.size() == lookup.registers()) {
            Type units = registers.getFirst().type();
            var operands = new ArrayList<>(registers);
            operands.add(
                    lookup.indexOperand(), b.cast(Op.BITCAST, unitIndices(lookup, index), units));
            return b.cast(Op.BITCAST, b.call(declare(lookup, units), operands), index.type());
        }
        int half = registers.size() / 2;
        Value upper =
                b.compare(
                        Comparison.NE, b.op(Op.AND, index, (long) half * index.type().lanes()), 0);
        return b.select(
                upper,
                choose(lookup, registers.subList(half, 2 * half), index),
                choose(lookup, registers.subList(0, half), index));
    }

    /** An instruction that picks bytes needs an index, in range, for each byte of an entry. */
    private Value unitIndices(Lookup lookup, Value index) {
        if (lookup.unit() > 1) return index;
        int size = index.type().element().storeSize(64);
        long first = 0;
        long each = 0;
        for (int i = 0; i < size; i++) {
            first |= (long) i << (8 * i);
            each |= (long) size << (8 * i);
        }
        Value entry = b.op(Op.AND, index, lookup.tableBytes() / size - 1);
        return b.op(Op.ADD, b.op(Op.MUL, entry, each), first);
    }

    private Function declare(Lookup lookup, Type type) {
        Function known = vectorizer.output.function(lookup.intrinsic());
        if (known != null) return known;
        Function declared =
                vectorizer.output.addFunction(
                        lookup.intrinsic(),
                        type,
                        Collections.nCopies(lookup.registers() + 1, type));
        declared.traits().add(Function.Trait.PURE);
        return declared;
    }
}
