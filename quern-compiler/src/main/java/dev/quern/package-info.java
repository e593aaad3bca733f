/** The way into the compiler: {@link dev.quern.Quern} compiles a program for a target. */
@NullMarked
package dev.quern;

import org.jspecify.annotations.NullMarked;
