package dev.quern.runtime;

import dev.quern.abi.KernelInfo;
import dev.quern.abi.Parameter;
import dev.quern.analysis.Footprint;
import dev.quern.intel.resource.ImageUses;
import dev.quern.runtime.core.DeviceKernel;
import dev.quern.runtime.core.KernelLaunch;
import dev.quern.runtime.core.LaunchOptions;
import dev.quern.runtime.spi.CodedException;

import org.jspecify.annotations.Nullable;

import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.concurrent.TimeUnit;
import java.util.function.Function;

/**
 * A kernel of a program. It keeps no arguments, so many threads can launch it at once.
 *
 * <table>
 * <caption>The argument for each kind of parameter</caption>
 * <tr><th>Parameter<th>Argument
 * <tr><td>integer<td>the Java integer of the same width, whose bits an unsigned type takes
 * <tr><td>float, double<td>a float, a double
 * <tr><td>half<td>a float, which is rounded, or a short with the bits
 * <tr><td>vector<td>an array or a record with an element for each lane
 * <tr><td>struct, union<td>a record, or a {@code MemorySegment} in the layout that the parameter gives
 * <tr><td>global or constant pointer<td>a {@link Buffer}, or null
 * <tr><td>local pointer<td>{@link Local#bytes}
 * <tr><td>image<td>an {@link Image} of that shape
 * <tr><td>sampler<td>a {@link Sampler}
 *   <tr><td>pipe<td>a {@link Pipe} with packets of that size
 * </table>
 */
public final class Kernel {
    private final Program program;
    private final DeviceKernel kernel;
    private final LaunchOptions options;

    Kernel(Program program, DeviceKernel kernel, LaunchOptions options) {
        this.program = program;
        this.kernel = kernel;
        this.options = options;
    }

    /** The name in the source. */
    public String name() {
        return info().name();
    }

    /** The program that this kernel belongs to. */
    public Program program() {
        return program;
    }

    /** The name, type and layout of each parameter, in order. */
    public List<Parameter> parameters() {
        return info().parameters();
    }

    /** The parameters and attributes. */
    public KernelInfo info() {
        return kernel.info();
    }

    // Their types are not exported, so these two are reached through internal.Internals.

    ImageUses imageUses() {
        return kernel.imageUses();
    }

    Footprint footprint() {
        try {
            return kernel.footprint();
        } catch (CodedException e) {
            throw Reports.of(e);
        }
    }

    Kernel toleratingBadReads() {
        return new Kernel(program, kernel, options.toleratingBadReads(_ -> {}));
    }

    /** The most work-items that a group of this kernel can have. */
    public int maxWorkGroupSize() {
        try {
            return kernel.maxWorkGroupSize();
        } catch (CodedException e) {
            throw Reports.of(e);
        }
    }

    /** The bytes that the kernel's local variables take, without its local arguments. */
    public long localMemory() {
        try {
            return kernel.localMemory();
        } catch (CodedException e) {
            throw Reports.of(e);
        }
    }

    /**
     * This kernel, with launches that fail once they have run for {@code timeout}. Compiling does
     * not count as running, but has a limit of its own: {@code timeout}, or about a second if that
     * is more. A compilation that passes it goes on in the background, for later launches to use.
     */
    public Kernel withTimeout(Duration timeout) {
        if (!timeout.isPositive()) throw new ArgumentException("a timeout must be above zero");
        return new Kernel(
                program, kernel, options.withTimeout(TimeUnit.NANOSECONDS.convert(timeout)));
    }

    /** This kernel, with launches that run on {@code cores} in place of the device's threads. */
    public Kernel on(Cores cores) {
        return new Kernel(program, kernel, cores.restrict(program.device(), options));
    }

    /**
     * This kernel, without the checks of its memory accesses. A bad access can then corrupt or
     * crash the process. The {@code debug} device checks regardless.
     */
    public Kernel withoutBoundsChecks() {
        return new Kernel(program, kernel, options.withoutBoundsChecks());
    }

    /**
     * This kernel, with launches that look for data races, uninitialised values and the other kinds
     * of {@link Finding}. Such a launch goes on past a bug, and at its end throws a {@link
     * LaunchException} that has the findings, if there are any.
     *
     * @throws DeviceException unless the device {@linkplain Device#findsBugs finds bugs}
     */
    public Kernel withBugChecks() {
        try {
            kernel.requireFindsBugs();
        } catch (CodedException e) {
            throw Reports.of(e);
        }
        return new Kernel(program, kernel, options.withBugChecks());
    }

    /**
     * Makes the machine code for a launch like this one now, without running it. Code is
     * specialised on the local size and on image formats, so it takes the same arguments as {@code
     * run}.
     *
     * @throws LaunchException if compiling times out, or this thread is interrupted
     */
    public void prepare(Range range, @Nullable Object @Nullable ... arguments) {
        var _ =
                withLaunch(
                        range,
                        arguments,
                        launch -> {
                            launch.prepare();
                            return launch;
                        });
    }

    /** The same, with arguments by name. */
    public void prepare(Range range, Map<String, ? extends @Nullable Object> arguments) {
        prepare(range, Arguments.inOrder(info(), arguments));
    }

    /**
     * Runs the kernel with arguments by name, and waits for it.
     *
     * @see #run(Range, Object...)
     */
    public void run(Range range, Map<String, ? extends @Nullable Object> arguments) {
        run(range, Arguments.inOrder(info(), arguments));
    }

    /**
     * Runs the kernel with arguments by position, and waits for it.
     *
     * @throws ArgumentException if the range or an argument does not fit the kernel
     * @throws LaunchException if the kernel faults, times out, or this thread is interrupted
     * @throws IllegalStateException if the program or an argument is closed
     */
    public void run(Range range, @Nullable Object @Nullable ... arguments) {
        var _ =
                withLaunch(
                        range,
                        arguments,
                        launch -> {
                            program.device().run(launch);
                            return launch;
                        });
    }

    /** Makes a launch, and uses it while its arguments are held open. */
    <T> T withLaunch(
            Range range, @Nullable Object @Nullable [] arguments, Function<KernelLaunch, T> use) {
        // Java passes a lone null as the array itself.
        @Nullable Object[] values = arguments == null ? new Object[1] : arguments;
        program.enter();
        try (var held = new Arguments(program.device(), info())) {
            return use.apply(new KernelLaunch(kernel, range.core(), held.bind(values), options));
        } catch (CodedException e) {
            throw Reports.of(e);
        } finally {
            program.leave();
        }
    }

    @Override
    public String toString() {
        return "Kernel[" + name() + "]";
    }
}
