/** What a host needs to know to launch a kernel: its parameters and the layout of their data. */
@NullMarked
package dev.quern.abi;

import org.jspecify.annotations.NullMarked;
