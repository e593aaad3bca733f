/**
 * Turns pointers into array indices, since a Vulkan shader has no pointers to compute with.
 *
 * <p>{@link dev.quern.back.vulkan.memory.LowerPointers} makes each pointer a byte offset and a tag
 * that names its region. Analysis knows the region of nearly every pointer, which makes the tag
 * dead. {@link dev.quern.back.vulkan.memory.LowerAccesses} then turns each access at a byte offset
 * into accesses of array elements. Memory has no type before that, so casts, unions and packed
 * structs need no code of their own.
 */
@NullMarked
package dev.quern.back.vulkan.memory;

import org.jspecify.annotations.NullMarked;
