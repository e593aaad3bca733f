/**
 * The {@code debug} device, which interprets unoptimised IR and is the reference for the others.
 *
 * <p>A launch runs on the calling thread, one work-group after another. Within a group, each
 * work-item runs until it finishes or needs the others, so results never depend on timing.
 *
 * <p>With bug checks, each work-item has an {@link dev.quern.runtime.debug.ItemMonitor}, and they
 * share a {@link dev.quern.runtime.debug.BugFinder}. A race is an access that conflicts with one in
 * the memory's {@link dev.quern.runtime.debug.History}, where {@link
 * dev.quern.runtime.debug.Ordering} puts neither first.
 */
@NullMarked
package dev.quern.runtime.debug;

import org.jspecify.annotations.NullMarked;
