package dev.quern.runtime.debug;

import dev.quern.abi.KernelInfo;
import dev.quern.eval.Interpreter.Datum;
import dev.quern.eval.Interpreter.Status;
import dev.quern.eval.MemoryFault;
import dev.quern.eval.RegisterCode;
import dev.quern.ir.Op;
import dev.quern.runtime.spi.Cancellation;
import dev.quern.runtime.spi.Faults;
import dev.quern.runtime.spi.NdRange;

import org.jspecify.annotations.Nullable;

import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;

/** Runs one launch, deciding which work-item goes next and doing what they do together. */
final class Scheduler {
    /** What a shuffle gives from a lane that takes no part. */
    private static final Datum ABSENT = new Datum(0, -1, null);

    /** Unwinds a launch that is cancelled. */
    private static final class Cancelled extends RuntimeException {
        private static final long serialVersionUID = 1;
    }

    private final KernelInfo kernel;
    private final RegisterCode code;
    private final LaunchMemory memory;
    private final NdRange range;
    private final Cancellation cancellation;
    private final @Nullable BugFinder finder;
    private final BadAccesses badAccesses;

    /** Finished work-items, for reuse. A kernel whose work-items never wait needs only one. */
    private final ArrayDeque<Item> idle = new ArrayDeque<>();

    private int itemsMade;

    Scheduler(
            KernelInfo kernel,
            RegisterCode code,
            LaunchMemory memory,
            NdRange range,
            Cancellation cancellation,
            @Nullable BugFinder finder,
            BadAccesses badAccesses) {
        this.kernel = kernel;
        this.code = code;
        this.memory = memory;
        this.range = range;
        this.cancellation = cancellation;
        this.finder = finder;
        this.badAccesses = badAccesses;
    }

    void run() {
        long groups = range.groups(0) * range.groups(1) * range.groups(2);
        try {
            for (long number = 0; number < groups; number++) run(new Group(range, number));
        } catch (Cancelled cancelled) {
            // The runtime knows why, and reports it.
        } finally {
            badAccesses.reportReads();
        }
    }

    private void run(Group group) {
        if (finder != null) finder.startGroup(group);
        // For each sub-group that is not finished, its lanes that wait at a barrier.
        var waiting = new ArrayList<List<Item>>();
        for (int first = 0; first < group.items(); first += kernel.subGroupSize()) {
            List<Item> lanes = startSubGroup(group, first);
            if (!lanes.isEmpty()) waiting.add(lanes);
        }
        while (!waiting.isEmpty()) {
            if (finder == null) requireOneBarrier(waiting);
            else finder.passBarrier(waiting);
            for (List<Item> lanes : waiting) {
                resume(lanes, lanes);
                runToBarrier(lanes);
            }
            waiting.removeIf(List::isEmpty);
        }
        if (finder != null) finder.finishGroup();
    }

    private List<Item> startSubGroup(Group group, int first) {
        var lanes = new ArrayList<Item>();
        int end = Math.min(first + kernel.subGroupSize(), group.items());
        for (int index = first; index < end; index++) {
            Item item = idle.isEmpty() ? newItem(group) : idle.pop();
            item.start(group, index, memory.values());
            if (advance(item)) lanes.add(item);
        }
        runToBarrier(lanes);
        return lanes;
    }

    private Item newItem(Group group) {
        if (++itemsMade * code.footprint() > DebugBackend.GROUP_STATE) {
            String what = "bytes for the private memory and registers of one work-group";
            long needed = group.items() * code.footprint();
            throw Faults.limit(kernel.name(), what, needed, DebugBackend.GROUP_STATE);
        }
        return new Item(
                code, memory.allocations(), group, kernel.subGroupSize(), finder, badAccesses);
    }

    /** Serves a sub-group's operations until each lane has finished or is at a barrier. */
    private void runToBarrier(List<Item> lanes) {
        for (List<Item> active = rearmost(lanes); !active.isEmpty(); active = rearmost(lanes)) {
            Op op = active.getFirst().interpreter().operation();
            if (op == Op.SUB_GROUP_SHUFFLE) shuffle(active);
            if (op == Op.SUB_GROUP_BALLOT) ballot(active);
            if (op == Op.SUB_GROUP_BARRIER && finder != null) {
                finder.ordering().passSubGroupBarrier(active.getFirst().index());
            }
            resume(active, lanes);
        }
    }

    /** Of the lanes at sub-group operations, those at the earliest. The rest wait for them. */
    private static List<Item> rearmost(List<Item> lanes) {
        var active = new ArrayList<Item>();
        for (Item lane : lanes) {
            if (lane.status() != Status.AT_SUB_GROUP) continue;
            int order = active.isEmpty() ? 0 : compare(lane, active.getFirst());
            if (order < 0) active.clear();
            if (order <= 0) active.add(lane);
        }
        return active;
    }

    private void shuffle(List<Item> active) {
        var values = new Datum[kernel.subGroupSize()];
        Arrays.fill(values, ABSENT);
        for (Item item : active) values[item.lane()] = item.interpreter().datum();
        for (Item item : active) {
            long from = item.interpreter().operand(1) % values.length;
            item.interpreter().setResult(values[(int) from]);
        }
    }

    private static void ballot(List<Item> active) {
        long votes = 0;
        long undefined = 0;
        String origin = null;
        for (Item item : active) {
            Datum vote = item.interpreter().datum();
            votes |= vote.bits() << item.lane();
            undefined |= vote.undefined() << item.lane();
            if (vote.undefined() != 0) origin = vote.origin();
        }
        for (Item item : active) item.interpreter().setResult(new Datum(votes, undefined, origin));
    }

    /** Runs each of {@code active} to its next stop, and drops from {@code lanes} what finishes. */
    private void resume(List<Item> active, List<Item> lanes) {
        boolean anyFinished = false;
        for (Item item : active) anyFinished |= !advance(item);
        if (anyFinished) lanes.removeIf(item -> item.status() == Status.FINISHED);
    }

    /** Runs a work-item to its next stop, and tells whether it has more to do. */
    private boolean advance(Item item) {
        try {
            do {
                if (cancellation.isCancelled()) throw new Cancelled();
            } while (item.resume() == Status.PAUSED);
        } catch (MemoryFault fault) {
            throw FaultReport.of(kernel, item, fault);
        }
        if (item.status() == Status.UNREACHABLE) {
            throw Faults.unreachable(kernel.name(), item.interpreter().location(), item.id());
        }
        if (item.status() != Status.FINISHED) return true;
        idle.push(item);
        return false;
    }

    private void requireOneBarrier(List<List<Item>> waiting) {
        Item first = waiting.getFirst().getFirst();
        for (List<Item> lanes : waiting) {
            for (Item item : lanes) {
                if (compare(item, first) == 0) continue;
                throw Faults.divergentBarrier(
                        kernel.name(),
                        first.id(),
                        first.interpreter().location(),
                        item.id(),
                        item.interpreter().location());
            }
        }
    }

    private static int compare(Item a, Item b) {
        return a.interpreter().compareProgress(b.interpreter());
    }
}
