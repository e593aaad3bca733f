/**
 * The self-test of {@code quern devices --check}.
 *
 * <p>An untried driver may crash or hang, so the device is opened in another process. {@link
 * dev.quern.cli.selftest.SelfTest} hands it one {@link dev.quern.cli.selftest.Check} at a time,
 * keeps the clock and writes the report. There, a {@link dev.quern.cli.selftest.Checker} answers.
 */
@NullMarked
package dev.quern.cli.selftest;

import org.jspecify.annotations.NullMarked;
