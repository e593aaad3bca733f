/** The two forms in which {@code quern inspect} shows a kernel's resource analysis. */
@NullMarked
package dev.quern.cli.inspect;

import org.jspecify.annotations.NullMarked;
