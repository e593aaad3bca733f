/** What the command line and the development tools need beyond the supported API. */
@NullMarked
package dev.quern.runtime.internal;

import org.jspecify.annotations.NullMarked;
