/**
 * Self-checking kernels in piglit's format. {@link dev.quern.cli.testfile.TestFile#read} parses a
 * file, a {@link dev.quern.cli.testfile.TestRunner} runs it on a host, and {@link
 * dev.quern.cli.testfile.TestSuite} finds files and reports on them.
 */
@NullMarked
package dev.quern.cli.testfile;

import org.jspecify.annotations.NullMarked;
