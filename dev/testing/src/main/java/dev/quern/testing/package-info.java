/**
 * How tests in every module reach what is outside them: {@link dev.quern.testing.Checkout} for the
 * project's files, {@link dev.quern.testing.Corpus} for other projects' kernels and {@link
 * dev.quern.testing.Tool} for oracles. What is missing skips the test, and fails it under {@code
 * CI=true}; see {@link dev.quern.testing.Prerequisites}.
 */
@NullMarked
package dev.quern.testing;

import org.jspecify.annotations.NullMarked;
