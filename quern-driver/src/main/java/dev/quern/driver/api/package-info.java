/**
 * The OpenCL 3.0 host API over the command core. {@link dev.quern.driver.api.EntryPoint} sends each
 * call to the class of its object, which checks it as the specification says and leaves the work to
 * the core. Functions read their arguments by position, in the order of their C declarations.
 */
@NullMarked
package dev.quern.driver.api;

import org.jspecify.annotations.NullMarked;
