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
import java.util.concurrent.locks.LockSupport;

/** Runs one launch, deciding which work-item goes next and doing what they do together. */
final class Scheduler {
    /** What a shuffle gives from a lane that takes no part. */
    private static final Datum ABSENT = new Datum(0, -1, null);

    /** A loop that waits by votes never pauses, so these count too. */
    private static final int OPERATIONS_A_TURN = 256;

    private static final long CARRIER_NANOS = 1_000_000;

    /** A yield would let two launches pass the carrier between them for ever. */
    private static final long PAUSE_NANOS = 20_000;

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
    private final boolean isOnCarrier = Thread.currentThread().isVirtual();
    private long lastPause = System.nanoTime();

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
        var subGroups = new ArrayList<SubGroup>();
        for (int first = 0; first < group.items(); first += kernel.subGroupSize())
            subGroups.add(new SubGroup(group, first));
        while (true) {
            var running = new ArrayDeque<>(subGroups);
            for (SubGroup next; (next = running.poll()) != null; ) {
                if (!next.runToBarrier()) running.add(next);
            }
            subGroups.removeIf(each -> each.lanes.isEmpty());
            if (subGroups.isEmpty()) break;
            List<List<Item>> waiting = subGroups.stream().map(each -> each.lanes).toList();
            if (finder == null) requireOneBarrier(waiting);
            else finder.passBarrier(waiting);
            for (SubGroup each : subGroups) each.due.addAll(each.lanes);
        }
        if (finder != null) finder.finishGroup();
    }

    private final class SubGroup {
        private final Group group;
        private final int end;
        private final boolean givesWay;
        private int unstarted;
        private int served;

        /** The lanes that have started and not finished. */
        final List<Item> lanes = new ArrayList<>();

        /** Those that are to run to their next stop, in order. */
        final ArrayDeque<Item> due = new ArrayDeque<>();

        SubGroup(Group group, int first) {
            this.group = group;
            unstarted = first;
            end = Math.min(first + kernel.subGroupSize(), group.items());
            givesWay =
                    code.seesSubGroups()
                            && group.items() * code.footprint() <= DebugBackend.GROUP_STATE;
        }

        /**
         * Serves its operations until each lane has finished or is at a barrier. Gives false if a
         * lane has run for so long that it may be waiting for another sub-group.
         */
        boolean runToBarrier() {
            while (runDue()) {
                List<Item> active = rearmost(lanes);
                if (active.isEmpty()) return true;
                Op op = active.getFirst().interpreter().operation();
                if (op == Op.SUB_GROUP_SHUFFLE) shuffle(active);
                if (op == Op.SUB_GROUP_BALLOT) ballot(active);
                if (op == Op.SUB_GROUP_BARRIER && finder != null)
                    finder.ordering().passSubGroupBarrier(active.getFirst().index());
                due.addAll(active);
                if (givesWay && ++served % OPERATIONS_A_TURN == 0) break;
            }
            return false;
        }

        private boolean runDue() {
            while (!due.isEmpty() || unstarted < end) {
                if (due.isEmpty()) start();
                Item item = due.element();
                Status status = advance(item);
                if (status == Status.PAUSED && givesWay) return false;
                if (status == Status.PAUSED) continue;
                due.remove();
                if (status != Status.FINISHED) continue;
                lanes.remove(item);
                idle.push(item);
            }
            return true;
        }

        private void start() {
            Item item = idle.isEmpty() ? newItem(group) : idle.pop();
            item.start(group, unstarted++, memory.values());
            lanes.add(item);
            due.add(item);
        }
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

    /** A launch stays on a virtual thread only if it has a segment that is confined to it. */
    private void shareCarrier() {
        if (System.nanoTime() - lastPause < CARRIER_NANOS) return;
        LockSupport.parkNanos(PAUSE_NANOS);
        lastPause = System.nanoTime();
    }

    /** Runs a work-item to its next stop. */
    private Status advance(Item item) {
        if (cancellation.isCancelled()) throw new Cancelled();
        if (isOnCarrier) shareCarrier();
        Status status;
        try {
            status = item.resume();
        } catch (MemoryFault fault) {
            throw FaultReport.of(kernel, item, fault);
        }
        if (status == Status.UNREACHABLE) {
            throw Faults.unreachable(
                    kernel.name(), item.interpreter().locationWithCalls(), item.id());
        }
        return status;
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
