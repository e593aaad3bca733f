/**
 * What a kernel does with its images, samplers and buffers, and where a GPU would bind them.
 *
 * <p>{@link dev.quern.intel.resource.KernelResources} takes a kernel whose helpers are inlined and
 * whose builtins are still calls. It traces each image and sampler operand to an {@link
 * dev.quern.analysis.image.Origin}, classifies the arguments of Intel's media extensions, and
 * numbers everything as Intel's graphics compiler (IGC) does.
 */
@NullMarked
package dev.quern.intel.resource;

import org.jspecify.annotations.NullMarked;
