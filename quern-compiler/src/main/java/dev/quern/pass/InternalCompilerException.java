package dev.quern.pass;

import dev.quern.ir.Function;

import org.jspecify.annotations.Nullable;

/** A pass crashed or left invalid IR. This is a bug in Quern, not in the user's program. */
public final class InternalCompilerException extends RuntimeException {
    private static final long serialVersionUID = 1;

    InternalCompilerException(Pass pass, @Nullable Function fn, Throwable cause) {
        super(
                "internal error in pass "
                        + pass.name()
                        + (fn == null ? "" : " on function " + fn.name())
                        + ": "
                        + cause,
                cause);
    }
}
