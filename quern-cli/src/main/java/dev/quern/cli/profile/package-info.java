/** What {@code quern profile} reports: time by line, this machine's limits, and their display. */
@NullMarked
package dev.quern.cli.profile;

import org.jspecify.annotations.NullMarked;
