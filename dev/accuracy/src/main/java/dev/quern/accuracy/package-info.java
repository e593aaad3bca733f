/**
 * Measures the error of the math builtins, for {@code scripts/accuracy}.
 *
 * <p>{@link dev.quern.accuracy.Definitions} says what each builtin should give, using nothing from
 * the library under test: {@code StrictMath} for float and half and for all special cases, and
 * 106-bit {@link dev.quern.accuracy.Wide} arithmetic for double. {@link dev.quern.accuracy.Sampler}
 * chooses arguments, a {@link dev.quern.accuracy.Probe} runs them on a device, and {@link
 * dev.quern.accuracy.Measurement} keeps the worst result. The bounds come from the compiler's
 * builtin table.
 */
@NullMarked
package dev.quern.accuracy;

import org.jspecify.annotations.NullMarked;
