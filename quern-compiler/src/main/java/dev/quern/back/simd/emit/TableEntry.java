package dev.quern.back.simd.emit;

import dev.quern.back.simd.plan.LaunchBlock;
import dev.quern.back.simd.plan.PointerCode;
import dev.quern.back.simd.plan.WorkerBlock;
import dev.quern.eval.RegionTable;
import dev.quern.ir.Builder;
import dev.quern.ir.Comparison;
import dev.quern.ir.Constant;
import dev.quern.ir.Op;
import dev.quern.ir.Type;
import dev.quern.ir.Value;

/**
 * What the worker's table says of the allocation that a pointer leads to. For a function's
 * parameter, it is read once on entry; otherwise at each access.
 */
final class TableEntry {

    /** The allocation's number, and the pointer's offset in it. */
    final Value number;

    final Value offset;

    final Value base;
    final Value readSize;
    final Value writeSize;
    final Value privateSize;

    /** The same, but 0 unless the pointer starts a granule. */
    final Value alignedPrivateSize;

    /** Loads every field. Those that an access does not use are removed as dead code. */
    TableEntry(Builder b, Value pointer, Environment environment, Vectorizer vectorizer) {
        vectorizer.noteTableUse();
        number = PointerCode.number(b, pointer);
        offset = PointerCode.offset(b, pointer, number);
        Value entry =
                b.ptrAdd(
                        environment.worker,
                        b.op(
                                Op.MUL,
                                b.op(Op.UMIN, number, vectorizer.plan.numberLimit()),
                                WorkerBlock.ENTRY_SIZE));
        long regions = vectorizer.plan.regionsSlot();
        if (regions >= 0) entry = orRegion(b, entry, environment, regions);
        base = field(b, entry, WorkerBlock.BASE);
        readSize = field(b, entry, WorkerBlock.READ_SIZE);
        writeSize = field(b, entry, WorkerBlock.WRITE_SIZE);
        privateSize = field(b, entry, WorkerBlock.PRIVATE_SIZE);
        Value aligned =
                b.compare(Comparison.EQ, b.op(Op.AND, offset, WorkerBlock.COMMON_GRANULE - 1), 0);
        alignedPrivateSize = b.select(aligned, privateSize, Constant.i64(0));
    }

    /** Shared regions have their entries in a table of the launch's, whose last is empty. */
    private Value orRegion(Builder b, Value entry, Environment environment, long slot) {
        Value table = environment.field(Environment.POINTER, slot + LaunchBlock.BASE);
        Value last =
                b.op(Op.SUB, environment.field(slot + LaunchBlock.SIZE), RegionTable.ENTRY_SIZE);
        Value index = b.op(Op.SUB, number, RegionTable.FIRST_NUMBER);
        Value place = b.op(Op.UMIN, b.op(Op.MUL, index, RegionTable.ENTRY_SIZE), last);
        return b.select(
                b.compare(Comparison.SGE, index, 0),
                b.ptrAdd(table, b.op(Op.SUB, place, WorkerBlock.TABLE)),
                entry);
    }

    private static Value field(Builder b, Value entry, long field) {
        return Environment.load(b, Type.I64, entry, WorkerBlock.TABLE + field, Environment.CONTROL);
    }
}
