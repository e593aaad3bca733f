/**
 * What is decided before any vector code is written: how values vary between lanes, how many lanes
 * suit a kernel, how each access is made, and the launch facts and memory layout that the code and
 * its launcher agree on.
 */
@NullMarked
package dev.quern.back.simd.plan;

import org.jspecify.annotations.NullMarked;
