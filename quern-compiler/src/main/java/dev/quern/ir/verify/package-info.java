/** Checks that a module is well formed. {@link dev.quern.ir.verify.Verifier} lists the rules. */
@NullMarked
package dev.quern.ir.verify;

import org.jspecify.annotations.NullMarked;
