package dev.quern.ir.verify;

import dev.quern.ir.Inst;
import dev.quern.ir.Location;

import org.jspecify.annotations.Nullable;

/**
 * A broken rule of the IR.
 *
 * @param symbol the name of the function or global that breaks it
 * @param inst the instruction at fault, if it is one
 */
public record Violation(String symbol, @Nullable Inst inst, String message) {
    /** The source line of the instruction, if it has one. */
    public @Nullable Location location() {
        return inst == null ? null : inst.location();
    }

    @Override
    public String toString() {
        Location location = location();
        return (location == null ? "" : location + ": ")
                + ("in @" + symbol + ": ")
                + (inst == null ? "" : inst + " ")
                + message;
    }
}
