package dev.quern.ir.text;

import dev.quern.ir.Function;
import dev.quern.ir.Location;

/**
 * A function's source lines, in a form that lasts until the machine code.
 *
 * <p>When LLVM sinks an instruction to a later block, as it does past a bounds check, it keeps only
 * what the two places have in common: the line if that is the same, and the innermost scope. So
 * every instruction is at line 1 of a scope whose file is named {@code FILE:LINE}, and each scope
 * lies within the one before it. What is common to two places is then the earlier one.
 */
final class LineScopes {
    /** LLVM walks to the outermost scope for each instruction, so a chain restarts from here. */
    private static final int DEEPEST = 500;

    final String subprogram;
    private final MetadataPrinter metadata;
    private String scope;
    private String name = "";
    private int depth;

    LineScopes(Function fn, String file, MetadataPrinter metadata) {
        this.metadata = metadata;
        subprogram = metadata.subprogram(fn, new Location(file + ":0", 1, 0));
        scope = subprogram;
    }

    /** The debug location of the next instruction. */
    String next(Location location) {
        String wanted = location.file() + ":" + location.line();
        if (!wanted.equals(name)) {
            name = wanted;
            scope = metadata.fileScope(depth++ % DEEPEST == 0 ? subprogram : scope, name);
        }
        return "!DILocation(line: 1, scope: " + scope + ")";
    }
}
