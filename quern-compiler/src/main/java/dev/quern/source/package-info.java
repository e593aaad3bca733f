/**
 * Source text and what is said about it. A {@link dev.quern.source.Span} is a range of a {@link
 * dev.quern.source.Source} that remembers the macros and includes it came through. Each stage adds
 * {@link dev.quern.source.Diagnostic}s to one {@link dev.quern.source.Diagnostics} and goes on; a
 * build with errors ends in a {@link dev.quern.source.BuildException}.
 */
@NullMarked
package dev.quern.source;

import org.jspecify.annotations.NullMarked;
