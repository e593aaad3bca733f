/** Gives any control flow the nested form that Vulkan demands. */
@NullMarked
package dev.quern.back.vulkan.flow;

import org.jspecify.annotations.NullMarked;
