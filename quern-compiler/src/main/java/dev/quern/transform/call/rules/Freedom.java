package dev.quern.transform.call.rules;

import dev.quern.ir.Flags;
import dev.quern.options.Flag;

/** The fast-math flags that a rewrite may need, each with the build option that sets it. */
enum Freedom {
    FINITE(Flags.FINITE, Flag.FINITE_MATH_ONLY),
    UNSIGNED_ZEROS(Flags.NO_SIGNED_ZEROS, Flag.NO_SIGNED_ZEROS),
    UNSAFE(Flags.APPROXIMATE, Flag.UNSAFE_MATH);

    final int flags;
    final Flag option;

    Freedom(int flags, Flag option) {
        this.flags = flags;
        this.option = option;
    }
}
