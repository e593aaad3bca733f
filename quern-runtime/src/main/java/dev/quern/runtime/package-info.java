/**
 * Builds and runs OpenCL C from Java.
 *
 * <pre>{@code
 * try (Device device = Device.open()) {
 *     Program program = device.build(source, "-cl-fast-relaxed-math");
 *     Buffer x = device.buffer(xs), y = device.buffer(ys);
 *     program.kernel("saxpy").run(Range.of(xs.length), 2f, x, y);
 *     float[] result = y.toFloatArray();
 * }
 * }</pre>
 *
 * <p>Every operation has finished when it returns, and every object may be shared between threads.
 * A {@link dev.quern.runtime.Device} owns what it makes and closes it when it closes. Using
 * something closed, or closing something in use, throws {@link java.lang.IllegalStateException}.
 * What is never closed is freed some time after it becomes unreachable.
 */
@NullMarked
package dev.quern.runtime;

import org.jspecify.annotations.NullMarked;
