package dev.quern.transform.loop;

import dev.quern.analysis.Address;
import dev.quern.analysis.Loop;
import dev.quern.analysis.VariableAccess;
import dev.quern.ir.Block;
import dev.quern.ir.Function;
import dev.quern.ir.Inst;
import dev.quern.ir.Local;
import dev.quern.ir.Op;
import dev.quern.ir.Value;

import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.BitSet;
import java.util.HashSet;
import java.util.List;

/**
 * Finds the private arrays that only loop counters keep in memory: those whose every index comes
 * from constants, phis of such values and read-only tables.
 */
final class ArrayIndexing {
    /** A larger array would not fit in registers anyway. */
    private static final long MAX_ARRAY_SIZE = 2048;

    /** By value id: whether the value depends on something that unrolling cannot make constant. */
    private final BitSet dynamic = new BitSet();

    /** The blocks that compute an index or a moving pointer into such an array. */
    private final BitSet indexingBlocks = new BitSet();

    ArrayIndexing(Function fn) {
        var arrays = new ArrayList<Inst>();
        for (Inst inst : fn.entry()) {
            if (inst.op() == Op.ALLOCA && inst.size() <= MAX_ARRAY_SIZE) arrays.add(inst);
        }
        if (!arrays.isEmpty()) findDynamic(fn);
        for (Inst array : arrays) {
            for (Inst index : countedIndices(array)) indexingBlocks.set(index.parent().id());
        }
    }

    boolean wantsUnrolled(Loop loop) {
        for (Block block : loop.blocks()) {
            if (indexingBlocks.get(block.id())) return true;
        }
        return false;
    }

    private void findDynamic(Function fn) {
        var pending = new ArrayDeque<Local>(fn.params());
        for (Inst inst : fn.instructions()) {
            if (isInput(inst)) pending.push(inst);
        }
        while (!pending.isEmpty()) {
            Local value = pending.pop();
            if (dynamic.get(value.id())) continue;
            dynamic.set(value.id());
            pending.addAll(value.users());
        }
    }

    private static boolean isInput(Inst inst) {
        if (inst.op() == Op.LOAD) return !Address.of(inst.operand(0)).isReadOnly();
        return inst.op().kind() == Op.Kind.WORK_ITEM
                || !(inst.op().isPure() || inst.op().kind() == Op.Kind.PINNED);
    }

    /** The varying indices of an array; none if one is dynamic or the array's address escapes. */
    private List<Inst> countedIndices(Inst array) {
        var indices = new ArrayList<Inst>();
        var seen = new HashSet<Inst>();
        var pointers = new ArrayDeque<>(List.of(array));
        while (!pointers.isEmpty()) {
            Inst pointer = pointers.pop();
            if (dynamic.get(pointer.id())) return List.of();
            if (pointer.op() == Op.PHI) indices.add(pointer);
            if (pointer.op() == Op.PTRADD && pointer.operand(1) instanceof Inst index)
                indices.add(index);
            for (Inst user : pointer.users()) {
                if (derives(user)) {
                    if (seen.add(user)) pointers.push(user);
                } else if (!VariableAccess.isPlain(user) || stores(user, pointer)) {
                    return List.of();
                }
            }
        }
        return indices;
    }

    private static boolean derives(Inst user) {
        return user.op() == Op.PTRADD || user.op() == Op.ADDRSPACECAST || user.op() == Op.PHI;
    }

    private static boolean stores(Inst access, Value pointer) {
        return access.op() == Op.STORE && access.operand(1) == pointer;
    }
}
