/**
 * What the readers and writers of SPIR-V share: the layout of a module's words, and the numbers of
 * operations.
 */
@NullMarked
package dev.quern.spirv;

import org.jspecify.annotations.NullMarked;
