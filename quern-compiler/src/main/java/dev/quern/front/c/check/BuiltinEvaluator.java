package dev.quern.front.c.check;

import dev.quern.builtin.Overload;
import dev.quern.ir.Constant;

import org.jspecify.annotations.Nullable;

import java.util.List;

/** Runs builtins at compile time, for clang's own, which may stand in constant expressions. */
public interface BuiltinEvaluator {
    /** The result of a pure builtin, or null if it cannot be known. */
    @Nullable Constant evaluate(Overload overload, List<Constant> arguments);
}
