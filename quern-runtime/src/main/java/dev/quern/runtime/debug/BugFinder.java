package dev.quern.runtime.debug;

import dev.quern.abi.AddressSpace;
import dev.quern.abi.KernelInfo;
import dev.quern.eval.Allocation;
import dev.quern.eval.Pointers;
import dev.quern.eval.RegisterCode;
import dev.quern.eval.UndefinedBytes;
import dev.quern.ir.Location;
import dev.quern.runtime.spi.Bug;
import dev.quern.runtime.spi.Bug.Kind;
import dev.quern.runtime.spi.Bug.Site;
import dev.quern.runtime.spi.Faults;
import dev.quern.runtime.spi.ItemId;
import dev.quern.runtime.spi.NdRange;

import org.jspecify.annotations.Nullable;

import java.util.ArrayList;
import java.util.BitSet;
import java.util.List;
import java.util.Objects;

/** What the bug checks of one launch share, and the checks that concern a whole group. */
final class BugFinder {
    private final KernelInfo kernel;
    private final RegisterCode code;
    private final LaunchMemory memory;
    private final NdRange range;
    private final Ordering ordering;
    private final Findings findings = new Findings();
    private final AsyncCopies copies;

    // By allocation number, and made on first use.
    private final @Nullable History[] histories;
    private final @Nullable UndefinedBytes[] localStates;

    private final List<UndefinedBytes> localStatesInUse = new ArrayList<>();
    private final long historyLimit = Runtime.getRuntime().maxMemory() / 2;
    private long historyBytes;
    private Group group;

    BugFinder(KernelInfo kernel, RegisterCode code, LaunchMemory memory, NdRange range) {
        this.kernel = kernel;
        this.code = code;
        this.memory = memory;
        this.range = range;
        group = new Group(range, 0);
        ordering = new Ordering(group.items(), kernel.subGroupSize(), this::charge);
        copies = new AsyncCopies(group.items(), findings);
        histories = new History[memory.allocations().count()];
        localStates = new UndefinedBytes[histories.length];
    }

    KernelInfo kernel() {
        return kernel;
    }

    LaunchMemory memory() {
        return memory;
    }

    Ordering ordering() {
        return ordering;
    }

    Findings findings() {
        return findings;
    }

    AsyncCopies copies() {
        return copies;
    }

    void finishGroup() {
        copies.finish(group);
    }

    void startGroup(Group next) {
        group = next;
        ordering.startGroup(next.number());
        for (UndefinedBytes state : localStatesInUse) state.forget();
    }

    History history(Allocation allocation, long pointer) {
        History history = histories[Pointers.number(pointer)];
        if (history == null) {
            boolean isLocal = allocation.space() == AddressSpace.LOCAL;
            history = new History(allocation.size(), isLocal, ordering, this::charge);
            histories[Pointers.number(pointer)] = history;
        }
        return history;
    }

    private void charge(long bytes) {
        historyBytes += bytes;
        if (historyBytes <= historyLimit) return;
        String what =
                "bytes or more to look for races (try a smaller range, or a larger Java heap)";
        throw Faults.limit(kernel.name(), what, historyBytes, historyLimit);
    }

    UndefinedBytes localState(Allocation allocation, long pointer) {
        UndefinedBytes state = localStates[Pointers.number(pointer)];
        if (state == null) {
            state = new UndefinedBytes(allocation.size());
            localStates[Pointers.number(pointer)] = state;
            localStatesInUse.add(state);
        }
        return state;
    }

    @Nullable Location location(int site) {
        return code.location(site);
    }

    /** The global id that goes with one of {@link Ordering}'s numbers. */
    ItemId workItem(long number) {
        return new Group(range, Ordering.groupOf(number)).workItem(Ordering.indexOf(number));
    }

    /** Takes the group's unfinished work-items, by sub-group, when all of them wait at barriers. */
    void passBarrier(List<List<Item>> waiting) {
        Item first = waiting.getFirst().getFirst();
        Item stray = null;
        var present = new BitSet();
        for (List<Item> lanes : waiting) {
            for (Item item : lanes) {
                present.set(item.index());
                if (stray == null && item.interpreter().compareProgress(first.interpreter()) != 0)
                    stray = item;
            }
        }
        if (stray != null) {
            Location there = stray.interpreter().location();
            boolean isSame = Objects.equals(there, first.interpreter().location());
            reportBarrier(
                    first,
                    new Site(there, stray.id()),
                    isSame ? "reaches it through another call" : "waits at another");
        } else if (present.cardinality() < group.items()) {
            reportBarrier(
                    first,
                    new Site(null, group.workItem(present.nextClearBit(0))),
                    "has finished without reaching it");
        }
        copies.requireOfAll(group);
        ordering.passBarrier((int) first.interpreter().operand(0));
    }

    private void reportBarrier(Item item, Site other, String otherDoes) {
        var site = new Site(item.interpreter().location(), item.id());
        findings.add(
                Kind.DIVERGENT_BARRIER,
                site.location(),
                other.location(),
                otherDoes,
                () -> {
                    String message =
                            "divergent barrier: work-item %s waits at this barrier, but work-item %s %s"
                                    .formatted(site.workItem(), other.workItem(), otherDoes);
                    return new Bug(Kind.DIVERGENT_BARRIER, "", message, site, other, 1);
                });
    }
}
