package dev.quern.back.simd.emit;

import dev.quern.ir.Block;
import dev.quern.ir.Function;
import dev.quern.ir.Inst;
import dev.quern.ir.Location;
import dev.quern.ir.Module;
import dev.quern.transform.Pass;

import org.jspecify.annotations.Nullable;

/**
 * Places all the code that the compiler added to the user's functions: beside its neighbours in a
 * block, and otherwise at the kernel's name, as are the loops over work-items. A builtin that was
 * not inlined still has no locations, which is how a profile knows it.
 *
 * @param kernel where the kernel is declared
 */
public record FillLocations(Location kernel) implements Pass {
    @Override
    public boolean run(Module module) {
        for (Function fn : module.functions()) {
            if (fn.name().equals(Vectorizer.ENTRY)) fn.setLocation(kernel);
            else if (firstIn(fn.instructions()) == null) continue;
            for (Block block : fn.blocks()) fill(block);
        }
        return true;
    }

    private void fill(Block block) {
        Location last = firstIn(block);
        for (Inst inst : block) {
            if (inst.location() == null) inst.setLocation(last == null ? kernel : last);
            last = inst.location();
        }
    }

    private static @Nullable Location firstIn(Iterable<Inst> code) {
        for (Inst inst : code) {
            if (inst.location() != null) return inst.location();
        }
        return null;
    }
}
