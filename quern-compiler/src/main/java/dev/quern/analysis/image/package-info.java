/** Which images and samplers reach each image call of a kernel. */
@NullMarked
package dev.quern.analysis.image;

import org.jspecify.annotations.NullMarked;
