package dev.quern.back.vulkan.model;

import dev.quern.ir.Inst;
import dev.quern.ir.Location;

import org.jspecify.annotations.Nullable;

import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;

/**
 * Asks that a module with one kernel check its accesses, and tells its host what the checks mean.
 * The first work-item to end with a fault writes a record at the start of a zeroed buffer.
 */
public final class BoundsChecks {
    /** In the record, a word that tells looping work-items to give up. */
    public static final int STOPPING = 0;

    /** In the record, the number of a {@link Site}, or 0 while there is no fault. */
    public static final int SITE = 4;

    /** In the record, the signed 64-bit offset of the access from the start of its target. */
    public static final int OFFSET = 8;

    /** In the record, three words with the work-item's global id. */
    public static final int WORK_ITEM = 16;

    public static final int RECORD_SIZE = 28;

    /**
     * A tolerated read's note is its 64-bit offset with this bit flipped, so that 0 stands for
     * none.
     */
    public static final long NOTED = Long.MIN_VALUE;

    /** No element of an array is wider, so no more alignment is relied on. */
    public static final int WIDEST_ELEMENT = 16;

    /** One way for one instruction to fail. */
    public sealed interface Site {
        @Nullable Location location();
    }

    /** An access that leaves its target, writes to a constant one, or is misaligned. */
    public record Access(
            @Nullable Location location, boolean isWrite, int size, int alignment, Target target)
            implements Site {}

    /** A tolerated read, when its work-item has made so many that it may never stop. */
    public record Runaway(Access read) implements Site {
        @Override
        public @Nullable Location location() {
            return read.location();
        }
    }

    /** Code that is declared unreachable. */
    public record Unreachable(@Nullable Location location) implements Site {}

    /** What a pointer leads to. */
    public sealed interface Target {}

    /** The memory of the kernel's argument at this position. */
    public record Argument(int ordinal) implements Target {}

    /** A private, local or program-scope variable. */
    public record Variable(String name, long size, boolean isReadOnly) implements Target {}

    /** No memory at all. */
    public enum Nothing implements Target {
        NULL,
        UNKNOWN
    }

    /**
     * The positions of the uint arguments that say which bytes of its memory a pointer may reach.
     *
     * @param start null if the pointer is to the start of its memory
     */
    public record Extent(@Nullable Integer start, int size) {}

    private final int recordOrdinal;
    private final Map<Integer, Extent> extents;
    private final boolean endsLoops;
    private final List<Site> sites = new ArrayList<>();
    private final List<Access> notedReads = new ArrayList<>();
    private final Map<List<Access>, Integer> firstNotes = new HashMap<>();
    private int notesStart;

    /**
     * Describes the kernel's arguments.
     *
     * @param recordOrdinal the position of the buffer for the record
     * @param extents by the position of each pointer to check
     * @param endsLoops whether loops must end after a fault; a driver that caps them does so itself
     */
    public BoundsChecks(int recordOrdinal, Map<Integer, Extent> extents, boolean endsLoops) {
        this.recordOrdinal = recordOrdinal;
        this.extents = Map.copyOf(extents);
        this.endsLoops = endsLoops;
    }

    /** The alignment that an access of so many bytes needs, in memory with such elements. */
    public static int alignment(Inst access, int size, int widestElement) {
        return Integer.lowestOneBit(Math.max(1, access.alignment()) | size | widestElement);
    }

    /** Lets bad reads give zero. Their notes lie from this offset on in the record's buffer. */
    public void tolerateReads(int start) {
        notesStart = start;
    }

    public boolean toleratesReads() {
        return notesStart != 0;
    }

    /** Gives reads consecutive notes, unless they have them, and returns the first's index. */
    public int note(List<Access> reads) {
        return firstNotes.computeIfAbsent(
                reads,
                _ -> {
                    notedReads.addAll(reads);
                    return notedReads.size() - reads.size();
                });
    }

    /** The reads that have a note, in order of index. */
    public List<Access> notedReads() {
        return notedReads;
    }

    public int noteOffset(int index) {
        return notesStart + Long.BYTES * index;
    }

    public int recordOrdinal() {
        return recordOrdinal;
    }

    /** The extent of a pointer argument, or null if it is not to be checked. */
    public @Nullable Extent extent(int ordinal) {
        return extents.get(ordinal);
    }

    public boolean endsLoops() {
        return endsLoops;
    }

    /** Gives sites consecutive numbers, and returns the first. */
    public int number(List<Site> added) {
        sites.addAll(added);
        return sites.size() - added.size() + 1;
    }

    /** In the order of their numbers, which start at 1. */
    public List<Site> sites() {
        return sites;
    }
}
