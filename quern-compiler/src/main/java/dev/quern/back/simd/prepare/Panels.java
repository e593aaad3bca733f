package dev.quern.back.simd.prepare;

import dev.quern.abi.AddressSpace;
import dev.quern.back.simd.plan.PanelLoads;
import dev.quern.back.simd.plan.Variant;
import dev.quern.ir.Block;
import dev.quern.ir.Builder;
import dev.quern.ir.Comparison;
import dev.quern.ir.Constant;
import dev.quern.ir.Flags;
import dev.quern.ir.Global;
import dev.quern.ir.Inst;
import dev.quern.ir.Module;
import dev.quern.ir.Op;
import dev.quern.ir.Type;
import dev.quern.ir.Value;

import java.util.Collection;
import java.util.List;
import java.util.Map;
import java.util.Set;

/**
 * Packs what a loop loads into a panel in local memory, as matrix libraries do. The first chunk of
 * a column to come to the loop makes the loads, with their checks, and those in later rows and
 * groups read the panel from end to end. A group that is several chunks wide has a panel for each.
 * Beside each panel is a key for each lane, which says whose column it holds.
 */
public final class Panels {
    /** The variable with the keys. It must be cleared whenever the machine code is entered. */
    public static final String KEYS = "quern.panel.keys";

    /** The bytes of all of a kernel's panels. */
    private static final long ROOM = 1 << 20;

    private final Variant variant;
    private final Set<Inst> loads;
    private final int columns;
    private int packedLoops;

    /** With the loads that {@link PanelLoads} has chosen. */
    public Panels(Variant variant, Set<Inst> loads) {
        this.variant = variant;
        this.loads = loads;
        columns = PanelLoads.columns(variant);
    }

    boolean takes(Inst load) {
        return loads.contains(load);
    }

    /** The most iterations that a panel has room for. */
    long capacity() {
        return ROOM / columns / bytesOf(loads);
    }

    private long bytesOf(Collection<Inst> some) {
        long bytes = 0;
        for (Inst load : some) bytes += (long) load.type().storeSize(64) * variant.lanes();
        return bytes;
    }

    /**
     * Makes a loop read some of the loads from a panel.
     *
     * @param iterations at least one, and within the {@link #capacity}
     */
    void pack(FirstIteration first, List<Inst> packed, Value iterations) {
        Builder b = first.ahead();
        Module module = b.function().module();
        Value column =
                columns == 1
                        ? Constant.i64(0)
                        : b.op(Op.UDIV, query(b, Op.LOCAL_ID, 0), variant.lanes());
        long slot = bytesOf(packed);
        Global panel =
                variable(module, module.freeName("quern.panel"), columns * slot * capacity());
        Value start = b.op(Op.MUL, column, slot * capacity());

        Builder fill = onceForEachColumn(first, column);
        Inst index = loopFor(fill, iterations);
        Map<Value, Value> values = first.phisAt(fill, index);
        Value filled = fill.add(start, fill.op(Op.MUL, index, slot));
        Value distance = first.count(Constant.i64(slot));
        long place = 0;
        for (Inst load : packed) {
            Value pointer = first.valueOf(load.operand(0), fill, values);
            Builder use = Builder.before(load);
            Value read = use.op(Op.ADD, use.add(start, distance), place);
            load.replaceUsesWith(load(use, load.type(), panel, read));
            load.detach();
            load.setOperand(0, pointer);
            fill.block().insert(load, fill.block().terminator());
            store(fill, panel, fill.op(Op.ADD, filled, place), load);
            place += bytesOf(List.of(load));
        }
    }

    /** A builder ahead of a loop, for the lanes whose part of the panel is not yet theirs. */
    private Builder onceForEachColumn(FirstIteration first, Value column) {
        Builder b = first.ahead();
        Module module = b.function().module();
        long bytes = (long) Long.BYTES * variant.lanes();
        Global keys = module.global(KEYS);
        if (keys == null) keys = variable(module, KEYS, bytes * columns * loads.size());
        Value offset = b.op(Op.MUL, b.op(Op.ADD, column, (long) columns * packedLoops++), bytes);
        Value key =
                b.op(Op.ADD, b.or(b.op(Op.SHL, position(b, 2), Integer.SIZE), position(b, 0)), 1);
        Builder fill =
                first.aheadIf(b.compare(Comparison.NE, load(b, Type.I64, keys, offset), key));
        store(fill, keys, offset, key);
        return fill;
    }

    private static Global variable(Module module, String name, long size) {
        var variable = new Global(name, name, AddressSpace.LOCAL, size, Long.BYTES, false);
        module.addGlobal(variable);
        return variable;
    }

    /** The global id of the chunk's first lane, less any offset. */
    private static Value position(Builder b, int dimension) {
        return b.add(
                b.mul(
                        query(b, Op.GROUP_ID, dimension),
                        query(b, Op.ENQUEUED_LOCAL_SIZE, dimension)),
                query(b, Op.LOCAL_ID, dimension));
    }

    /** Emits a loop, moves the builder into its body, and gives its counter. */
    private static Inst loopFor(Builder b, Value iterations) {
        Block before = b.block();
        Block after = before.splitAt(before.terminator());
        Block header = before.function().addBlock();
        Block body = before.function().addBlock();
        new Builder(before).jump(header);
        Inst index = Builder.phi(header, Type.I64);
        index.add(Constant.i64(0), before);
        b.moveToEnd(header);
        b.branch(b.compare(Comparison.ULT, index, iterations), body, after);
        b.moveToEnd(body);
        index.add(b.op(Op.ADD, index, 1), body);
        b.moveBefore(b.jump(header).withFlags(Flags.PROVEN));
        return index;
    }

    private static Value query(Builder b, Op op, int dimension) {
        return b.emit(op, Type.I64, Constant.i32(dimension));
    }

    private static Value load(Builder b, Type type, Global panel, Value offset) {
        return b.load(type, ownPart(b, type, panel, offset), 1).withFlags(Flags.PROVEN);
    }

    private static void store(Builder b, Global panel, Value offset, Value value) {
        b.store(ownPart(b, value.type(), panel, offset), value, 1).setFlags(Flags.PROVEN);
    }

    /** This lane's element of the vector at an offset. */
    private static Value ownPart(Builder b, Type type, Global panel, Value offset) {
        Value lane = b.resize(b.emit(Op.SUB_GROUP_LOCAL_ID, Type.I32), Type.I64, false);
        return b.ptrAdd(panel, b.add(offset, b.op(Op.MUL, lane, type.storeSize(64))));
    }
}
