/**
 * OpenCL's printf.
 *
 * <p>A call stays in the IR through the shared passes. {@link
 * dev.quern.transform.lower.printf.PrintfCheck} checks its arguments against its format. For a
 * device that cannot print, {@link dev.quern.transform.lower.printf.LowerPrintf} turns it into
 * stores of a record, and gives the {@link dev.quern.transform.lower.printf.PrintfTable} with which
 * the host turns the records into text after the launch.
 *
 * <p>The buffer is 32-bit words, laid out as clspv's is. Word 0 counts the words reserved after it.
 * A record is the id of a message, then each argument padded to whole words. A string argument is
 * the id of a message of its own.
 *
 * <p>Formats and strings are bytes, held one to a {@code char} until the final text is decoded.
 */
@NullMarked
package dev.quern.transform.lower.printf;

import org.jspecify.annotations.NullMarked;
