/**
 * The types of OpenCL C.
 *
 * <p>A {@link dev.quern.builtin.type.CType} has no qualifiers; a {@link
 * dev.quern.builtin.type.QualType} adds them, with the address space. Typedef names are resolved
 * away. Compare types with {@code equals}: structs and enums are equal only to themselves, the rest
 * by structure. {@code toString} gives the spelling used in diagnostics. Sizes depend on the width
 * of a pointer, so they are asked of a {@link dev.quern.builtin.type.DataModel}.
 */
@NullMarked
package dev.quern.builtin.type;

import org.jspecify.annotations.NullMarked;
