/**
 * Fuzzes Quern's readers with Jazzer: any input must give a result or a diagnostic.
 *
 * <p>{@link dev.quern.fuzz.reader.Reader} says how each is called and which of the project's files
 * seed it. Jazzer is no dependency: it runs as a program, and finds {@link
 * dev.quern.fuzz.reader.JazzerTarget}'s methods by name.
 */
@NullMarked
package dev.quern.fuzz.reader;

import org.jspecify.annotations.NullMarked;
