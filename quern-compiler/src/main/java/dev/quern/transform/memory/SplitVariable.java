package dev.quern.transform.memory;

import dev.quern.analysis.VariableAccess;
import dev.quern.ir.Builder;
import dev.quern.ir.Constant;
import dev.quern.ir.Inst;
import dev.quern.ir.Op;
import dev.quern.ir.Type;
import dev.quern.ir.Value;
import dev.quern.transform.Bits;
import dev.quern.transform.memory.Partition.Cell;

import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Objects;

/** Replaces one variable with an alloca for each of its cells. */
final class SplitVariable {
    private final Inst variable;
    private final List<Cell> cells;
    private final int[] ends;
    private final List<Inst> allocas = new ArrayList<>();
    private final Builder b;

    SplitVariable(Inst variable, List<Cell> cells) {
        this.variable = variable;
        this.cells = cells;
        b = Builder.before(variable);
        ends = new int[cells.size()];
        for (Cell cell : cells) {
            ends[allocas.size()] = cell.end();
            Inst alloca =
                    b.alloca(cell.end() - cell.start(), align(variable.alignment(), cell.start()));
            alloca.setName(variable.name());
            allocas.add(alloca);
        }
    }

    private static int align(int alignment, int offset) {
        return Integer.lowestOneBit(alignment | offset);
    }

    void rewrite(List<VariableAccess> accesses) {
        for (VariableAccess access : accesses) {
            Inst inst = access.inst();
            int offset = (int) access.offset();
            b.moveBefore(inst);
            switch (inst.op()) {
                case LOAD -> inst.replaceUsesWith(read(offset, inst.type()));
                case STORE -> write(offset, inst.operand(1));
                default -> transfer(access);
            }
            inst.erase();
        }
        var pointers = new ArrayDeque<>(List.of(variable));
        while (!pointers.isEmpty()) {
            Inst pointer = pointers.pop();
            pointers.addAll(pointer.users());
            pointer.erase();
        }
    }

    /** The index of the first cell that ends after this offset. */
    private int indexAt(int offset) {
        int found = Arrays.binarySearch(ends, offset);
        return found >= 0 ? found + 1 : -found - 1;
    }

    private boolean startsBefore(int index, long end) {
        return index < cells.size() && cells.get(index).start() < end;
    }

    private int sizeOf(Type type) {
        return type.storeSize(b.function().module().pointerBits());
    }

    private Value load(int index) {
        return b.load(cells.get(index).type(), allocas.get(index), allocas.get(index).alignment());
    }

    private void store(int index, Value value) {
        b.store(allocas.get(index), value, allocas.get(index).alignment());
    }

    private Value read(int offset, Type type) {
        int index = indexAt(offset);
        Cell first = cells.get(index);
        if (first.start() == offset && first.type().equals(type)) return load(index);
        if (type.isVector()) {
            Value vector = Constant.undefined(type);
            for (int lane = 0; lane < type.lanes(); lane++) {
                Value element = read(offset + lane * sizeOf(type.element()), type.element());
                vector = b.insert(vector, element, lane);
            }
            return vector;
        }
        int size = sizeOf(type);
        Value bits = null;
        for (int i = index; startsBefore(i, offset + size); i++) {
            int start = 8 * (cells.get(i).start() - offset);
            bits = Bits.join(b, bits, Bits.place(b, load(i), start, 8 * size));
        }
        return Bits.reinterpret(b, Objects.requireNonNull(bits), type);
    }

    private void write(int offset, Value value) {
        int index = indexAt(offset);
        Type type = value.type();
        if (cells.get(index).start() == offset && cells.get(index).type().equals(type)) {
            store(index, value);
        } else if (type.isVector()) {
            for (int lane = 0; lane < type.lanes(); lane++) {
                write(offset + lane * sizeOf(type.element()), b.extract(value, lane));
            }
        } else {
            int end = offset + sizeOf(type);
            for (int i = index; startsBefore(i, end); i++) writeInto(i, offset, end, value);
        }
    }

    private void writeInto(int index, int offset, int end, Value scalar) {
        Cell cell = cells.get(index);
        int start = 8 * (offset - cell.start());
        if (offset <= cell.start() && end >= cell.end()) {
            Value bits = Bits.place(b, scalar, start, 8 * (cell.end() - cell.start()));
            store(index, Bits.reinterpret(b, bits, cell.type()));
        } else {
            store(index, Bits.overwrite(b, load(index), scalar, start));
        }
    }

    /**
     * Does a copy or a fill cell by cell, and byte by byte for a cell that it only partly covers.
     */
    private void transfer(VariableAccess access) {
        for (int i = indexAt((int) access.offset()); startsBefore(i, access.end()); i++) {
            Cell cell = cells.get(i);
            int from = (int) Math.max(cell.start(), access.offset());
            int to = (int) Math.min(cell.end(), access.end());
            if (from == cell.start() && to == cell.end()) {
                transfer(access, from, cell.type());
            } else {
                for (int at = from; at < to; at++) transfer(access, at, Type.I8);
            }
        }
    }

    private void transfer(VariableAccess access, int offset, Type type) {
        Inst inst = access.inst();
        if (inst.op() == Op.MEMSET) {
            write(offset, repeated(inst.operand(1), type));
            return;
        }
        int distance = offset - (int) access.offset();
        int alignment = align(inst.alignment(), distance);
        Value other = b.ptrAdd(inst.operand(access.writes() ? 1 : 0), distance);
        if (access.writes()) write(offset, b.load(type, other, alignment));
        else b.store(other, read(offset, type), alignment);
    }

    /** A value of the type whose bytes all equal the given one. */
    private Value repeated(Value octet, Type type) {
        if (Constant.matches(octet, 0)) return Constant.zero(type);
        Type integer = Type.integer(8 * sizeOf(type.element()));
        Value bits = b.op(Op.MUL, b.resize(octet, integer, false), 0x0101010101010101L);
        return b.splat(Bits.reinterpret(b, bits, type.element()), type.lanes());
    }
}
