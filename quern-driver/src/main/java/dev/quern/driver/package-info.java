/** The OpenCL driver: what its C library calls. See docs/driver.md. */
@NullMarked
package dev.quern.driver;

import org.jspecify.annotations.NullMarked;
