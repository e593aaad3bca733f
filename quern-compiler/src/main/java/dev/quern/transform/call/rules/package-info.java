/**
 * Rewrites of calls to builtins, which {@link dev.quern.transform.call.SimplifyCalls} applies.
 *
 * <p>A rule returns what replaces a {@link dev.quern.transform.call.rules.Call}, or null. It asks
 * the call for each {@link dev.quern.transform.call.rules.Freedom} that it needs, beside the input
 * that would break it otherwise; asking is also what words the remark when the freedom is missing.
 * A rule that asks for none keeps every special case and the function's error bound.
 */
@NullMarked
package dev.quern.transform.call.rules;

import org.jspecify.annotations.NullMarked;
