/**
 * The benchmark behind {@code scripts/bench}. Each implementation runs in a {@link
 * dev.quern.bench.speed.Worker} process of its own, and they take turns, so that a change in the
 * machine's speed touches all alike. Workloads are listed in {@code Workloads}.
 */
@NullMarked
package dev.quern.bench.speed;

import org.jspecify.annotations.NullMarked;
