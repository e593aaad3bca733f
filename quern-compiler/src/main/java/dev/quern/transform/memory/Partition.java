package dev.quern.transform.memory;

import dev.quern.analysis.VariableAccess;
import dev.quern.ir.Type;

import org.jspecify.annotations.Nullable;

import java.util.ArrayList;
import java.util.BitSet;
import java.util.Collections;
import java.util.List;

/**
 * Divides a variable's bytes into cells that can each be one SSA value.
 *
 * <p>Bytes that are always loaded and stored as one type become a cell of that type. Where accesses
 * disagree, vectors count as their lanes, and scalars that still disagree share an integer cell.
 * Bytes that are only copied in and out get integer cells too.
 */
final class Partition {
    /** Beyond this many cells that are only copied through, one copy is the better code. */
    private static final int MAX_FILLERS = 64;

    /** Bytes {@code start} up to {@code end}, held as {@code type}. */
    record Cell(int start, int end, Type type) implements Comparable<Cell> {
        @Override
        public int compareTo(Cell other) {
            return start != other.start ? start - other.start : end - other.end;
        }
    }

    private final List<Cell> cells = new ArrayList<>();
    private final int pointerBits;

    /** The offsets at which a copy or a fill starts or ends. */
    private final BitSet edges = new BitSet();

    private Partition(int pointerBits) {
        this.pointerBits = pointerBits;
    }

    /** The cells in order, or null if the variable is better left in memory. */
    static @Nullable List<Cell> of(List<VariableAccess> accesses, int alignment, int pointerBits) {
        var partition = new Partition(pointerBits);
        var typed = new ArrayList<Cell>();
        var copiedOut = new BitSet();
        var copiedIn = new BitSet();
        for (VariableAccess access : accesses) {
            int start = (int) access.offset();
            int end = (int) access.end();
            if (access.isTyped()) {
                typed.add(new Cell(start, end, access.type()));
            } else {
                (access.writes() ? copiedIn : copiedOut).set(start, end);
                partition.edges.set(start);
                partition.edges.set(end);
            }
        }
        copiedIn.and(copiedOut);
        if (!partition.addTyped(typed, false) || !partition.fill(copiedIn, alignment)) return null;
        Collections.sort(partition.cells);
        return partition.cells;
    }

    /** Makes cells for each run of overlapping accesses. */
    private boolean addTyped(List<Cell> uses, boolean areScalars) {
        Collections.sort(uses);
        for (int first = 0, next; first < uses.size(); first = next) {
            Cell model = uses.get(first);
            int end = model.end();
            boolean agree = true;
            for (next = first + 1; next < uses.size() && uses.get(next).start() < end; next++) {
                Cell use = uses.get(next);
                agree &= use.start() == model.start() && use.type().equals(model.type());
                end = Math.max(end, use.end());
            }
            if (agree && (areScalars || !isCutByCopy(model))) cells.add(model);
            else if (areScalars) addIntegers(model.start(), end, Long.BYTES);
            else if (!addAsScalars(uses.subList(first, next))) return false;
        }
        return true;
    }

    private boolean isCutByCopy(Cell cell) {
        int edge = edges.nextSetBit(cell.start() + 1);
        return edge >= 0 && edge < cell.end();
    }

    private boolean addAsScalars(List<Cell> uses) {
        var scalars = new ArrayList<Cell>();
        for (Cell use : uses) {
            Type element = use.type().element();
            if (!isBytes(element)) return false;
            int step = element.storeSize(pointerBits);
            for (int at = use.start(); at < use.end(); at += step) {
                scalars.add(new Cell(at, at + step, element));
            }
        }
        return addTyped(scalars, true);
    }

    /** Whether a scalar's bytes in memory are exactly its bits. */
    static boolean isBytes(Type scalar) {
        return scalar.isPointer() || (scalar.bits() > 0 && scalar.bits() % 8 == 0);
    }

    private boolean fill(BitSet copiedThrough, int alignment) {
        for (Cell cell : cells) copiedThrough.clear(cell.start(), cell.end());
        int limit = cells.size() + MAX_FILLERS;
        // A piece as wide as a pointer keeps a pointer in one piece.
        int widest = Math.clamp(alignment, Integer.BYTES, pointerBits / 8);
        for (int start = copiedThrough.nextSetBit(0); start >= 0 && cells.size() <= limit; ) {
            int end = Math.min(copiedThrough.nextClearBit(start), edgeAfter(start));
            addIntegers(start, end, widest);
            start = copiedThrough.nextSetBit(end);
        }
        return cells.size() <= limit;
    }

    private int edgeAfter(int offset) {
        int edge = edges.nextSetBit(offset + 1);
        return edge < 0 ? Integer.MAX_VALUE : edge;
    }

    private void addIntegers(int start, int end, int widest) {
        for (int at = start; at < end; ) {
            int size = Math.min(Integer.highestOneBit(end - at), Integer.lowestOneBit(at | widest));
            cells.add(new Cell(at, at + size, Type.integer(8 * size)));
            at += size;
        }
    }
}
