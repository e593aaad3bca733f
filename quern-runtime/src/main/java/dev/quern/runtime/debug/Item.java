package dev.quern.runtime.debug;

import dev.quern.eval.Allocations;
import dev.quern.eval.Interpreter;
import dev.quern.eval.MemoryFault;
import dev.quern.eval.RegisterCode;
import dev.quern.ir.Op;
import dev.quern.runtime.spi.ItemId;
import dev.quern.runtime.spi.NdRange;

import org.jspecify.annotations.Nullable;

import java.util.function.Consumer;

/** A work-item in progress: its place in the range, and its interpreter. It is used again. */
final class Item implements Interpreter.Position {
    private final NdRange range;
    private final int subGroupSize;
    private final Interpreter interpreter;
    private Group group;
    private int index;
    private int badAccessCount;
    private Interpreter.Status status = Interpreter.Status.FINISHED;

    Item(
            RegisterCode code,
            Allocations allocations,
            Group group,
            int subGroupSize,
            @Nullable BugFinder finder,
            BadAccesses badAccesses) {
        this.range = group.range();
        this.group = group;
        this.subGroupSize = subGroupSize;
        ItemMonitor monitor = finder == null ? null : new ItemMonitor(this, finder, badAccesses);
        Consumer<MemoryFault> tolerate =
                read -> {
                    if (monitor != null) monitor.addFinding(read);
                    badAccesses.tolerate(this, read);
                };
        this.interpreter =
                new Interpreter(
                        code,
                        allocations,
                        this,
                        monitor,
                        badAccesses.toleratesReads() ? tolerate : null);
    }

    /** Becomes the work-item with this linear local id. */
    void start(Group newGroup, int newIndex, long[] arguments) {
        group = newGroup;
        index = newIndex;
        badAccessCount = 0;
        interpreter.start(arguments);
    }

    Interpreter.Status resume() {
        status = interpreter.resume();
        return status;
    }

    Interpreter.Status status() {
        return status;
    }

    Interpreter interpreter() {
        return interpreter;
    }

    /** Gives the number of bad accesses so far, with this one. */
    int countBadAccess() {
        return ++badAccessCount;
    }

    int lane() {
        return index % subGroupSize;
    }

    ItemId id() {
        return group.workItem(index);
    }

    /** The linear local id. */
    int index() {
        return index;
    }

    @Override
    public long query(Op op, int dimension) {
        return switch (op) {
            case GLOBAL_ID -> group.globalId(index, dimension);
            case LOCAL_ID -> group.localId(index, dimension);
            case GROUP_ID -> group.id(dimension);
            case GLOBAL_SIZE -> range.global(dimension);
            case LOCAL_SIZE -> group.size(dimension);
            case ENQUEUED_LOCAL_SIZE -> range.local(dimension);
            case NUM_GROUPS -> range.groups(dimension);
            case GLOBAL_OFFSET -> range.offset(dimension);
            case WORK_DIM -> range.dimensions();
            case SUB_GROUP_ID -> index / subGroupSize;
            case SUB_GROUP_LOCAL_ID -> lane();
            case MAX_SUB_GROUP_SIZE -> subGroupSize;
            default -> throw new IllegalArgumentException(op + " is not about a work-item");
        };
    }
}
