/**
 * The command core, which follows OpenCL's model. The Java API is a face on it.
 *
 * <p>A {@link dev.quern.runtime.core.Context} joins devices and owns memory. A {@link
 * dev.quern.runtime.core.Queue} takes {@link dev.quern.runtime.core.Command}s for one of its
 * devices, and gives an {@link dev.quern.runtime.core.Event} for each. A {@link
 * dev.quern.runtime.core.Binary} is a program in one of its states, and a {@link
 * dev.quern.runtime.core.DeviceProgram} is an executable one on a device.
 *
 * <p>Whatever has resources outside the heap is {@link dev.quern.runtime.core.Counted}. Whatever a
 * user can get wrong is a {@link dev.quern.runtime.spi.CodedException}. Threads may share every
 * object but a command, which is given to one queue, once.
 */
@NullMarked
package dev.quern.runtime.core;

import org.jspecify.annotations.NullMarked;
