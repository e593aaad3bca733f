/**
 * What is known of machine code once it is linked: its functions and source lines, where threads
 * spend their time in it, and its names for Linux's {@code perf}. All of this is for Linux alone.
 */
@NullMarked
package dev.quern.cpu.profile;

import org.jspecify.annotations.NullMarked;
