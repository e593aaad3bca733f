package dev.quern.builtin;

import dev.quern.ir.Builder;
import dev.quern.ir.Value;

/**
 * A builtin's body that is expanded at each call, as a few instructions with no branches or calls.
 */
@FunctionalInterface
public interface Emitter {
    /** Emits the instructions and returns the result, or any value if the result is void. */
    Value emit(Builder builder, Overload overload, Value[] arguments);
}
