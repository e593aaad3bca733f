package dev.quern.ir.text;

import dev.quern.ir.Block;
import dev.quern.ir.Function;
import dev.quern.ir.Inst;
import dev.quern.ir.Local;
import dev.quern.ir.Param;

import org.jspecify.annotations.Nullable;

import java.util.HashMap;
import java.util.Map;

/** Gives a function's values and blocks distinct names. Those with none are numbered in order. */
final class LocalNames {
    private final @Nullable String[] values;
    private final @Nullable String[] blocks;

    /** For each name in use, the last number that was added to it to make another. */
    private final Map<String, Integer> taken = new HashMap<>();

    private int nextNumber;

    /** With {@code byId}, names come from ids alone, which is quicker. */
    LocalNames(Function fn, boolean byId) {
        values = new String[byId ? 0 : fn.valueLimit()];
        blocks = new String[byId ? 0 : fn.blockLimit()];
        if (byId) return;
        for (Param param : fn.params()) values[param.id()] = choose(param.name());
        for (Block block : fn.blocks()) {
            blocks[block.id()] = choose(block.name());
            for (Inst inst : block) {
                if (!inst.type().isVoid()) values[inst.id()] = choose(inst.name());
            }
        }
    }

    private String choose(@Nullable String wanted) {
        if (wanted == null || wanted.isEmpty()) return Integer.toString(nextNumber++);
        String name = wanted;
        while (taken.putIfAbsent(name, 0) != null) {
            name = wanted + "." + taken.merge(wanted, 1, Integer::sum);
        }
        return Syntax.name(name);
    }

    StringBuilder append(StringBuilder out, Local value) {
        return append(out.append('%'), values, 'v', value.id());
    }

    /** Appends a temporary's name, for an instruction that is printed as two. */
    StringBuilder appendRaw(StringBuilder out, Inst inst) {
        out.append("%raw").append(inst.id());
        for (String dots = "";
                !taken.isEmpty() && taken.containsKey("raw" + inst.id() + dots);
                dots += ".") out.append('.');
        return out;
    }

    /** Appends a block's name, without the {@code %} that a reference to it has. */
    StringBuilder append(StringBuilder out, Block block) {
        return append(out, blocks, 'b', block.id());
    }

    private static StringBuilder append(
            StringBuilder out, @Nullable String[] names, char prefix, int id) {
        String name = id < names.length ? names[id] : null;
        return name == null ? out.append(prefix).append(id) : out.append(name);
    }
}
