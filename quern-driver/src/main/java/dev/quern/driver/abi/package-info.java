/** C's side of a call: its arguments, the host's memory and functions, and the bytes of answers. */
@NullMarked
package dev.quern.driver.abi;

import org.jspecify.annotations.NullMarked;
