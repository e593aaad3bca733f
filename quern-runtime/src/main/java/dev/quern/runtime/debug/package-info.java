/**
 * The {@code debug} device, which interprets unoptimised IR and is the reference for the others.
 *
 * <p>A launch runs on the calling thread, one work-group after another. Within a group, each
 * work-item runs until it finishes or needs the others, so results never depend on timing.
 */
@NullMarked
package dev.quern.runtime.debug;

import org.jspecify.annotations.NullMarked;
