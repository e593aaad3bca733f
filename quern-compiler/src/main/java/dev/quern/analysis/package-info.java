/** Facts about a function that passes and targets share. Each is a snapshot: edits outdate it. */
@NullMarked
package dev.quern.analysis;

import org.jspecify.annotations.NullMarked;
