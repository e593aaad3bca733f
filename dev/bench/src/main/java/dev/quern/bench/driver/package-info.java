/**
 * The benchmark of the OpenCL driver. {@link dev.quern.bench.driver.DriverBench} runs one C program
 * on Quern and on its peers, and prints a line for each {@link dev.quern.bench.driver.Row}.
 */
@NullMarked
package dev.quern.bench.driver;

import org.jspecify.annotations.NullMarked;
