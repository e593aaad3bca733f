package dev.quern.runtime;

import dev.quern.abi.KernelInfo;
import dev.quern.abi.Parameter;
import dev.quern.analysis.Footprint;
import dev.quern.intel.resource.ImageUses;
import dev.quern.options.Flag;
import dev.quern.runtime.spi.Argument;
import dev.quern.runtime.spi.Faults;
import dev.quern.runtime.spi.KernelCode;

import org.jspecify.annotations.Nullable;

import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.concurrent.TimeUnit;

/**
 * A kernel of a program. It keeps no arguments, so many threads can launch it at once.
 *
 * <table>
 * <caption>The argument for each kind of parameter</caption>
 * <tr><th>Parameter<th>Argument
 * <tr><td>integer<td>the Java integer of the same width, whose bits an unsigned type takes
 * <tr><td>float, double<td>a float, a double
 * <tr><td>half<td>a float, which is rounded, or a short with the bits
 * <tr><td>vector<td>an array with an element for each lane
 * <tr><td>struct, union<td>a {@code MemorySegment} in the layout that the parameter gives
 * <tr><td>global or constant pointer<td>a {@link Buffer}, or null
 * <tr><td>local pointer<td>{@link Local#bytes}
 * <tr><td>image<td>an {@link Image} of that shape
 * <tr><td>sampler<td>a {@link Sampler}
 *   <tr><td>pipe<td>a {@link Pipe} with packets of that size
 * </table>
 */
public final class Kernel {
    private final KernelState state;
    private final long timeoutNanos;
    private final boolean boundsChecks;
    private final boolean bugChecks;

    Kernel(KernelState state) {
        this(state, Submission.NO_TIMEOUT, true, false);
    }

    private Kernel(KernelState state, long timeoutNanos, boolean boundsChecks, boolean bugChecks) {
        this.state = state;
        this.timeoutNanos = timeoutNanos;
        this.boundsChecks = boundsChecks;
        this.bugChecks = bugChecks;
    }

    /** The name in the source. */
    public String name() {
        return info().name();
    }

    /** The program that this kernel belongs to. */
    public Program program() {
        return state.program();
    }

    /** The name, type and layout of each parameter, in order. */
    public List<Parameter> parameters() {
        return info().parameters();
    }

    /** The parameters and attributes. */
    public KernelInfo info() {
        return state.info();
    }

    /** What the kernel does with each of its images and samplers. */
    public ImageUses imageUses() {
        return state.imageUses();
    }

    /** Where the work-items read and write the arguments. It is worked out anew at each call. */
    public Footprint footprint() {
        return state.footprint();
    }

    /** The most work-items that a group of this kernel can have. */
    public int maxWorkGroupSize() {
        long required = 1;
        for (int size : info().requiredGroupSize()) required = Math.min(required * size, 1L << 31);
        int limit = state.maxGroupSize();
        return info().requiredGroupSize().isEmpty() ? limit : (int) Math.min(required, limit);
    }

    /** The bytes that the kernel's local variables take, without its local arguments. */
    public long localMemory() {
        return state.localMemory();
    }

    /**
     * This kernel, with launches that fail once they have run for {@code timeout}. Compiling does
     * not count as running, but has a limit of its own: {@code timeout}, or about a second if that
     * is more. A compilation that passes it goes on in the background, for later launches to use.
     */
    public Kernel withTimeout(Duration timeout) {
        if (!timeout.isPositive()) throw new ArgumentException("a timeout must be above zero");
        return new Kernel(state, TimeUnit.NANOSECONDS.convert(timeout), boundsChecks, bugChecks);
    }

    /**
     * This kernel, without the checks of its memory accesses. A bad access can then corrupt or
     * crash the process. The {@code debug} device checks regardless.
     */
    public Kernel withoutBoundsChecks() {
        return new Kernel(state, timeoutNanos, false, bugChecks);
    }

    /**
     * This kernel, with launches that look for data races, uninitialised values and the other kinds
     * of {@link Finding}. Such a launch goes on past a bug, and at its end throws a {@link
     * LaunchException} that has the findings, if there are any.
     *
     * @throws DeviceException unless the device {@linkplain Device#findsBugs finds bugs}
     */
    public Kernel withBugChecks() {
        Device device = program().device();
        if (!device.findsBugs()) {
            throw new DeviceException(
                    "device '" + device.info().name() + "' does not look for bugs; 'debug' does");
        }
        return new Kernel(state, timeoutNanos, boundsChecks, true);
    }

    /**
     * Makes the machine code for a launch like this one now, without running it. Code is
     * specialised on the local size and on image formats, so it takes the same arguments as {@code
     * run}.
     *
     * @throws LaunchException if compiling times out, or this thread is interrupted
     */
    public void prepare(Range range, @Nullable Object @Nullable ... arguments) {
        submit(range, arguments, false);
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
        submit(range, arguments, true);
    }

    /**
     * Checks a launch and, unless it is empty, prepares or runs it while its arguments are held
     * open.
     */
    private void submit(Range range, @Nullable Object @Nullable [] arguments, boolean runs) {
        // Java passes a lone null as the array itself.
        @Nullable Object[] values = arguments == null ? new Object[1] : arguments;
        program().enter();
        try (var held = new Arguments(program(), info())) {
            List<Argument> checked = held.bind(values);
            var submission = new Submission(state, held, timeoutNanos);
            if (!state.isInspected()) submission.compile(state::inspect);
            boolean uniform = program().options().has(Flag.UNIFORM_WORK_GROUP_SIZE);
            Range fitted = RangeCheck.fit(range, info(), state.maxGroupSize(), uniform);
            requireLocalMemory(checked);
            // The bug checks tell more about a wrong image format: the call and its line.
            if (!bugChecks) ImageChecks.requireFittingFormats(info(), imageUses(), checked);
            state.check(range, checked);
            if (fitted.size() == 0) return;
            KernelCode code = state.code(boundsChecks, submission);
            if (!runs) submission.prepare(code, fitted, checked);
            else if (bugChecks) runChecked(submission, code, fitted, checked);
            else submission.run(code, fitted, checked);
        } finally {
            program().leave();
        }
    }

    private void requireLocalMemory(List<Argument> arguments) {
        long needed = state.localMemory();
        for (Argument argument : arguments) {
            if (argument instanceof Argument.LocalMemory local) {
                needed += Math.min(local.size(), Long.MAX_VALUE - needed);
            }
        }
        long limit = program().device().info().limits().localMemory();
        if (needed > limit) throw Faults.limit(name(), "bytes of local memory", needed, limit);
    }

    private void runChecked(
            Submission submission, KernelCode code, Range range, List<Argument> arguments) {
        var findings = new ArrayList<Finding>();
        try {
            submission.run(launch -> code.runChecked(launch, findings), range, arguments);
        } catch (LaunchException e) {
            throw e.with(findings);
        }
        if (!findings.isEmpty()) throw LaunchException.bugsFound(name(), findings);
    }

    @Override
    public String toString() {
        return "Kernel[" + name() + "]";
    }
}
