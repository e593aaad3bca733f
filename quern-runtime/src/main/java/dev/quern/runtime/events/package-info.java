/**
 * Events for Java Flight Recorder. Only {@link dev.quern.runtime.events.Activities} reaches them,
 * so no class that needs {@code jdk.jfr} is loaded before a recording starts.
 */
@NullMarked
package dev.quern.runtime.events;

import org.jspecify.annotations.NullMarked;
