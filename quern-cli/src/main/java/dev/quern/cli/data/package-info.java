/**
 * Kernel data as users write and keep it: numbers and structs as text, and .npy files. Data in
 * memory is little-endian, like every device. A fault in the input is a {@link
 * dev.quern.cli.data.DataException}.
 */
@NullMarked
package dev.quern.cli.data;

import org.jspecify.annotations.NullMarked;
