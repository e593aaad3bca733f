/**
 * What a device implements.
 *
 * <p>A {@link dev.quern.runtime.spi.DeviceProvider}, found by {@link java.util.ServiceLoader},
 * opens a {@link dev.quern.runtime.spi.Backend}. That loads a program as an {@link
 * dev.quern.runtime.spi.Executable}, which prepares each kernel's {@link
 * dev.quern.runtime.spi.KernelCode} when it is first launched. The command core hands it {@link
 * dev.quern.runtime.spi.Work} in batches, and it fails with a {@link
 * dev.quern.runtime.spi.CodedException}.
 *
 * <p>The runtime has checked every argument, range and size before a device sees it, and frees
 * nothing that is in use. Any method may be called from several threads at once.
 */
@NullMarked
package dev.quern.runtime.spi;

import org.jspecify.annotations.NullMarked;
