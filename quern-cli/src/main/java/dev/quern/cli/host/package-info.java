/**
 * The little that is needed to build a program, launch a kernel and read its results. Test files
 * and benchmarks are written against {@link dev.quern.cli.host.Host}, so they run alike on a Quern
 * device and on another OpenCL implementation.
 */
@NullMarked
package dev.quern.cli.host;

import org.jspecify.annotations.NullMarked;
