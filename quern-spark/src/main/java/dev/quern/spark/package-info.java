/**
 * Applies kernels to the columns of Spark's datasets. Start at {@link dev.quern.spark.SparkKernel}.
 */
@NullMarked
package dev.quern.spark;

import org.jspecify.annotations.NullMarked;
