package dev.quern.back.simd.emit;

import dev.quern.abi.AddressSpace;
import dev.quern.back.simd.plan.LaunchBlock;
import dev.quern.back.simd.plan.WorkerBlock;
import dev.quern.ir.Builder;
import dev.quern.ir.Comparison;
import dev.quern.ir.Constant;
import dev.quern.ir.Flags;
import dev.quern.ir.Function;
import dev.quern.ir.Inst;
import dev.quern.ir.Op;
import dev.quern.ir.Type;
import dev.quern.ir.Value;

import java.util.HashMap;
import java.util.List;
import java.util.Map;

/** One emitted function's way to the launch block, the worker block and the chunk's position. */
final class Environment {
    static final Type POINTER = Type.pointer(AddressSpace.PRIVATE);

    // Alias classes. Allocations that are known to be apart have one each, after these.
    static final int LAUNCH = 1;
    static final int CONTROL = 2;
    static final int SAVED = 3;
    static final int LANES = 4;
    static final int RECORDS = 5;
    static final int BUFFERS = 6;

    final Value launch;
    final Value worker;

    /** Emits what is worked out once, on entry to the function. */
    final Builder prologue;

    private final Map<Long, Value> loaded = new HashMap<>();

    /** The function's entry block must be terminated. Loads that never change go there. */
    Environment(Function fn) {
        launch = fn.param(0);
        worker = fn.param(1);
        prologue = Builder.before(fn.entry().terminator());
    }

    /** A field of the launch block. */
    Value field(Type type, long offset) {
        return loaded.computeIfAbsent(offset, _ -> load(prologue, type, launch, offset, LAUNCH));
    }

    Value field(long offset) {
        return field(Type.I64, offset);
    }

    /** Whether the launch has not been told to stop. */
    Value goesOn(Builder b) {
        Inst stop = load(b, Type.I64, launch, LaunchBlock.STOP, CONTROL);
        stop.setFlags(Flags.VOLATILE);
        return b.compare(Comparison.EQ, stop, 0);
    }

    /** Reads one of the fields at the start of the worker's block. */
    Value read(Builder b, Type type, long field) {
        return load(b, type, worker, field, CONTROL);
    }

    void write(Builder b, long field, Value value) {
        store(b, worker, field, value, CONTROL);
    }

    static Inst load(Builder b, Type type, Value block, long offset, int aliasClass) {
        Inst load = b.load(type, b.ptrAdd(block, offset), 1);
        load.setAliasClass(aliasClass);
        return load;
    }

    static Inst store(Builder b, Value block, long offset, Value value, int aliasClass) {
        Inst store = b.store(b.ptrAdd(block, offset), value, 1);
        store.setAliasClass(aliasClass);
        return store;
    }

    /** A part of the chunk's position, which {@link GroupLoops} fills in. */
    static Value position(Builder b, Op op, int dimension) {
        return op == Op.SUB_GROUP_ID
                ? b.emit(op, Type.I32)
                : b.emit(op, Type.I64, Constant.i32(dimension));
    }

    /** Writes the chunk's position to the worker's block. */
    void publishPosition(Builder b) {
        for (Op op : List.of(Op.LOCAL_ID, Op.GROUP_ID, Op.LOCAL_SIZE)) {
            for (int d = 0; d < 3; d++) write(b, positionField(op, d), position(b, op, d));
        }
        write(b, WorkerBlock.CHUNK, position(b, Op.SUB_GROUP_ID, 0));
    }

    /** Where in the worker's block that part is published. */
    static long positionField(Op op, int dimension) {
        return 8L * dimension
                + switch (op) {
                    case LOCAL_ID -> WorkerBlock.LOCAL_ID;
                    case GROUP_ID -> WorkerBlock.GROUP_ID;
                    case LOCAL_SIZE -> WorkerBlock.LOCAL_SIZE;
                    default -> WorkerBlock.CHUNK;
                };
    }

    static int dimensionOf(Inst query) {
        return query.operandCount() == 0 ? 0 : (int) ((Constant.Scalar) query.operand(0)).bits();
    }
}
