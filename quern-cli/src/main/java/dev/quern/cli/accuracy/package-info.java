/**
 * Measures the error of the math builtins, for the self-test and {@code scripts/accuracy}.
 *
 * <p>{@link dev.quern.cli.accuracy.Definitions} says what each builtin should give, using nothing
 * from the library under test: {@code StrictMath} for float and half and for all special cases, and
 * 106-bit {@link dev.quern.cli.accuracy.Wide} arithmetic for double. {@link
 * dev.quern.cli.accuracy.Sampler} chooses arguments, a {@link dev.quern.cli.accuracy.Probe} runs
 * them on a device, and {@link dev.quern.cli.accuracy.Measurement} keeps the worst result. The
 * bounds come from the compiler's builtin table.
 */
@NullMarked
package dev.quern.cli.accuracy;

import org.jspecify.annotations.NullMarked;
