/**
 * Builds the operations that a target lacks from those that it has. A target lists what is {@link
 * dev.quern.transform.legalize.Missing} for {@link dev.quern.transform.legalize.Legalize}, chooses
 * a {@link dev.quern.transform.legalize.BlockExpansion} for copies and fills, and gives {@link
 * dev.quern.transform.legalize.SplitVectors} its widest vector. One without 64-bit integers extends
 * {@link dev.quern.transform.legalize.SplitLongs}.
 */
@NullMarked
package dev.quern.transform.legalize;

import org.jspecify.annotations.NullMarked;
