package dev.quern.runtime.debug;

import dev.quern.eval.Monitor.Access;

import org.jspecify.annotations.Nullable;

import java.util.function.LongConsumer;

/**
 * The accesses to one allocation that a later one could race with. Each cell keeps its last write,
 * two reads and two atomic writes: of two that are unordered, a third work-item races with one.
 *
 * <p>Records are made a page and a slot at a time, on first use. A page has a cell for each four
 * bytes, until an access splits one.
 */
final class History {
    /** An access that races with the present one. */
    record Conflict(
            long workItem, long time, int site, boolean isWrite, boolean isAtomic, long offset) {}

    private static final int PAGE_SHIFT = 10;
    private static final int PAGE_BYTES = 1 << PAGE_SHIFT;

    private static final int WRITE = 0;
    private static final int READS = 1;
    private static final int ATOMIC_WRITES = 3;
    private static final int SLOTS = 5;

    // A record is two longs: the work-item, and a stamp of the time, the site and whether the
    // access was atomic. A stamp of 0 is no record.
    private static final int TIME_SHIFT = 26;
    private static final int SITE_MASK = (1 << (TIME_SHIFT - 1)) - 1;

    private static final class Page {
        final long[] @Nullable [] slots = new long[SLOTS][];
        int cellShift = 2;
    }

    private final Ordering ordering;
    private final boolean isLocal;
    private final LongConsumer budget;
    private final @Nullable Page[] pages;

    /** {@code budget} is told of the bytes that records take, before they do. */
    History(long size, boolean isLocal, Ordering ordering, LongConsumer budget) {
        this.ordering = ordering;
        this.isLocal = isLocal;
        this.budget = budget;
        pages = new Page[Math.toIntExact(Math.ceilDiv(size, PAGE_BYTES))];
    }

    /** Records an access by one of the present group, and gives the first that it races with. */
    @Nullable Conflict add(long offset, long size, Access access, int index, int site) {
        long stamp =
                ordering.now() << TIME_SHIFT
                        | (long) (site & SITE_MASK) << 1
                        | (access.isAtomic() ? 1 : 0);
        Conflict first = null;
        for (long at = offset; at < offset + size; ) {
            Page page = page(at);
            if (page.cellShift > 0 && ((offset | size) & 3) != 0) split(page);
            int cell = 2 * ((int) (at & (PAGE_BYTES - 1)) >> page.cellShift);
            if (first == null) first = conflict(page, cell, access, index, at);
            long[] records = records(page, slotFor(page, cell, access, index));
            records[cell] = ordering.workItem(index);
            records[cell + 1] = stamp;
            at += 1L << page.cellShift;
        }
        return first;
    }

    private @Nullable Conflict conflict(
            Page page, int cell, Access access, int index, long offset) {
        // Work-items that all write one value get it in any order, whoever has read it meanwhile.
        if (access == Access.REWRITE && isUnordered(page.slots[WRITE], cell, index)) return null;
        for (int slot = 0; slot < SLOTS; slot++) {
            long[] records = page.slots[slot];
            boolean isWrite = slot == WRITE || slot >= ATOMIC_WRITES;
            if (records == null || !(isWrite || access.isWrite())) continue;
            long stamp = records[cell + 1];
            boolean isAtomic = (stamp & 1) != 0;
            if ((isAtomic && access.isAtomic()) || !isUnordered(records, cell, index)) continue;
            int site = (int) (stamp >> 1) & SITE_MASK;
            return new Conflict(
                    records[cell], stamp >>> TIME_SHIFT, site, isWrite, isAtomic, offset);
        }
        return null;
    }

    private int slotFor(Page page, int cell, Access access, int index) {
        if (access.isWrite() && !access.isAtomic()) return WRITE;
        int first = access.isWrite() ? ATOMIC_WRITES : READS;
        return isUnordered(page.slots[first], cell, index) ? first + 1 : first;
    }

    private boolean isUnordered(long @Nullable [] records, int cell, int index) {
        return records != null
                && records[cell + 1] != 0
                && !ordering.comesFirst(
                        records[cell], records[cell + 1] >>> TIME_SHIFT, index, isLocal);
    }

    private Page page(long offset) {
        int number = (int) (offset >> PAGE_SHIFT);
        Page page = pages[number];
        if (page == null) {
            page = new Page();
            pages[number] = page;
        }
        return page;
    }

    private long[] records(Page page, int slot) {
        long[] records = page.slots[slot];
        if (records == null) {
            int length = 2 * (PAGE_BYTES >> page.cellShift);
            budget.accept((long) Long.BYTES * length);
            records = new long[length];
            page.slots[slot] = records;
        }
        return records;
    }

    private void split(Page page) {
        page.cellShift = 0;
        for (int slot = 0; slot < SLOTS; slot++) {
            long[] words = page.slots[slot];
            if (words == null) continue;
            page.slots[slot] = null;
            long[] bytes = records(page, slot);
            for (int i = 0; i < PAGE_BYTES; i++)
                System.arraycopy(words, 2 * (i >> 2), bytes, 2 * i, 2);
        }
    }
}
