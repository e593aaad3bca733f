/**
 * The query operator behind {@code SparkKernel}. Its types are public only because Spark copies
 * plans by reflection, and calls them from generated code.
 */
@NullMarked
package dev.quern.spark.internal;

import org.jspecify.annotations.NullMarked;
