package dev.quern.transform.memory;

import dev.quern.analysis.VariableAccess;
import dev.quern.ir.Builder;
import dev.quern.ir.Function;
import dev.quern.ir.Inst;
import dev.quern.ir.Op;
import dev.quern.ir.Param;
import dev.quern.ir.Type;
import dev.quern.transform.FunctionPass;
import dev.quern.transform.memory.Partition.Cell;

import org.jspecify.annotations.Nullable;

import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;

/**
 * Splits a private struct, union, array or vector into variables that {@link PromoteLocals} can
 * take. Every access to it must be at a constant offset and within bounds.
 */
public final class SplitLocals implements FunctionPass {
    private static final long MAX_SIZE = 1 << 16;

    @Override
    public boolean run(Function fn) {
        boolean changed = false;
        for (Param param : fn.params()) changed |= copyToLocal(fn, param);
        var variables = new ArrayList<Inst>();
        for (Inst inst : fn.entry()) {
            boolean fits = inst.op() == Op.ALLOCA && inst.size() <= MAX_SIZE;
            if (fits && PromoteLocals.promotedType(inst) == null) variables.add(inst);
        }
        // Splitting turns a copy into typed accesses on its other side, so a variable that is only
        // copied waits for its neighbours to give it types.
        for (int round = 0; round < 3; round++) {
            var waiting = new ArrayList<Inst>();
            for (Inst variable : variables) {
                List<VariableAccess> accesses = VariableAccess.all(variable, variable.size());
                if (accesses == null) continue;
                if (round < 2 && !hasTyped(accesses)) waiting.add(variable);
                else if (separateOwnCopies(accesses, waiting)) changed = waiting.add(variable);
                else changed |= split(variable, accesses);
            }
            variables = waiting;
        }
        return changed;
    }

    private static boolean hasTyped(List<VariableAccess> accesses) {
        for (VariableAccess access : accesses) {
            if (access.isTyped()) return true;
        }
        return false;
    }

    /** Gives a byval parameter a local copy to split, unless it is only read on entry already. */
    private static boolean copyToLocal(Function fn, Param param) {
        Param.ByValue byValue = param.byValue();
        if (byValue == null || byValue.size() > MAX_SIZE) return false;
        List<VariableAccess> accesses = VariableAccess.all(param, byValue.size());
        if (accesses == null) return false;
        boolean gains = false;
        for (VariableAccess access : accesses)
            gains |= access.writes() || access.inst().parent() != fn.entry();
        if (!gains) return false;
        Builder b = Builder.before(fn.entry().afterPhis());
        Inst local = b.alloca(byValue.size(), byValue.alignment());
        local.setName(param.name());
        Inst copy = b.memcpy(local, local, byValue.size(), byValue.alignment());
        accesses.add(new VariableAccess(copy, 0, byValue.size(), true));
        if (!param.type().equals(local.type()) || cells(local, accesses) == null) {
            copy.erase();
            local.erase();
            return false;
        }
        param.replaceUsesWith(local);
        copy.setOperand(1, param);
        return true;
    }

    /** Leads each copy from a variable to itself through a temporary, and says if there was one. */
    private static boolean separateOwnCopies(
            List<VariableAccess> accesses, List<Inst> temporaries) {
        var seen = new HashSet<Inst>();
        boolean found = false;
        for (VariableAccess access : accesses) {
            Inst copy = access.inst();
            if (copy.op() != Op.MEMCPY || seen.add(copy)) continue;
            Builder b = Builder.before(copy);
            Inst temporary = b.alloca(access.size(), copy.alignment());
            b.memcpy(temporary, copy.operand(1), access.size(), copy.alignment());
            copy.setOperand(1, temporary);
            found = temporaries.add(temporary);
        }
        return found;
    }

    private static @Nullable List<Cell> cells(Inst variable, List<VariableAccess> accesses) {
        int pointerBits = variable.parent().function().module().pointerBits();
        List<Cell> cells = Partition.of(accesses, variable.alignment(), pointerBits);
        if (cells == null) return null;
        boolean filled = false;
        for (VariableAccess access : accesses) filled |= access.inst().op() == Op.MEMSET;
        for (Cell cell : cells) {
            Type element = cell.type().element();
            if (filled && !Partition.isBytes(element)) return null;
        }
        return cells;
    }

    private static boolean split(Inst variable, List<VariableAccess> accesses) {
        List<Cell> cells = cells(variable, accesses);
        if (cells == null) return false;
        new SplitVariable(variable, cells).rewrite(accesses);
        return true;
    }
}
