/**
 * Shared virtual memory on devices with tagged pointers.
 *
 * <p>The host and a kernel must agree on a pointer's bits, and bounds checks need its allocation.
 * So {@link dev.quern.transform.lower.shared.LowerAddresses} keeps tagged pointers in registers and
 * real addresses everywhere else, and converts between them by a {@link
 * dev.quern.eval.RegionTable}.
 */
@NullMarked
package dev.quern.transform.lower.shared;

import org.jspecify.annotations.NullMarked;
