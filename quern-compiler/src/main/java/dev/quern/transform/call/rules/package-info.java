/**
 * Rewrites of calls to builtins, which {@link dev.quern.transform.call.SimplifyCalls} applies.
 *
 * <p>A rule returns what replaces a {@link dev.quern.transform.call.rules.Call}, or null. It asks
 * the call for each {@link dev.quern.transform.call.rules.Freedom} (fast-math flag) that it needs,
 * and a comment names the input that would break it otherwise. Asking also records a remark, which
 * names the build option if the flag is missing. A rule that asks for none keeps every special case
 * and the function's error bound.
 */
@NullMarked
package dev.quern.transform.call.rules;

import org.jspecify.annotations.NullMarked;
