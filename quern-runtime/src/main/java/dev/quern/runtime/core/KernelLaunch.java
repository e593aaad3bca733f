package dev.quern.runtime.core;

import dev.quern.runtime.events.Activities;
import dev.quern.runtime.events.Activity;
import dev.quern.runtime.spi.Argument;
import dev.quern.runtime.spi.Bug;
import dev.quern.runtime.spi.Cancellation;
import dev.quern.runtime.spi.CodedException;
import dev.quern.runtime.spi.ErrorCode;
import dev.quern.runtime.spi.Faults;
import dev.quern.runtime.spi.KernelCode;
import dev.quern.runtime.spi.KernelFault;
import dev.quern.runtime.spi.Launch;
import dev.quern.runtime.spi.NdRange;
import dev.quern.runtime.spi.OffCarrier;
import dev.quern.runtime.spi.Storage;
import dev.quern.runtime.spi.Work;

import org.jspecify.annotations.Nullable;

import java.lang.foreign.MemorySegment;
import java.util.ArrayList;
import java.util.List;
import java.util.function.Consumer;

/** The command that runs a kernel over a range. */
public final class KernelLaunch extends Command {
    private final DeviceKernel declared;

    /** That one, or its copy for shared virtual memory. */
    private final DeviceKernel kernel;

    private final List<KernelArgument> given;
    private final LaunchOptions options;
    private final LaunchArguments arguments;
    private final LaunchWaits waits;
    private final NdRange range;
    private final SharedMemory sharedMemory;
    private final boolean knewOfSharing;
    private final boolean checksBounds;

    /** Whether the device can run it with no part for the host. */
    private final boolean isPlain;

    /** What a brief launch comes to, from its first run on. */
    private volatile @Nullable Runnable bound;

    /**
     * Checks a launch. A kernel's first also analyses it, and may time out or be interrupted.
     *
     * @param given one for each parameter; the launch keeps the list, so it must not change
     */
    public KernelLaunch(
            DeviceKernel declared,
            NdRange range,
            List<KernelArgument> given,
            LaunchOptions options) {
        this.declared = declared;
        this.given = given;
        this.options = options;
        ArgumentCheck.run(declared.info(), given);
        if (options.bugChecks()) declared.requireFindsBugs();
        sharedMemory = declared.program().context().shared();
        knewOfSharing = sharedMemory.hasBeenUsed();
        arguments = new LaunchArguments(declared, given);
        kernel = arguments.kernel();
        waits = new LaunchWaits(kernel, arguments, options.timeoutNanos());
        this.range = kernel.check(range, given, options, waits);
        checksBounds = options.boundsChecks() || mayWriteToFile();
        isPlain =
                !hasTimeout()
                        && !options.bugChecks()
                        && kernel.printfBuffers() == null
                        && arguments.needOnlyTheDevice()
                        && range.size() > 0;
    }

    private KernelLaunch(KernelLaunch plain) {
        declared = plain.declared;
        kernel = plain.kernel;
        sharedMemory = plain.sharedMemory;
        knewOfSharing = plain.knewOfSharing;
        given = plain.given;
        options = plain.options;
        arguments = plain.arguments;
        waits = new LaunchWaits(kernel, arguments, options.timeoutNanos());
        range = plain.range;
        checksBounds = plain.checksBounds;
        isPlain = true;
    }

    /** Such a kernel keeps its checks, as the write would crash the process. */
    private boolean mayWriteToFile() {
        for (int i = 0; i < given.size(); i++) {
            if (given.get(i) instanceof MemoryView view
                    && view.allocation().isReadOnly()
                    && kernel.code(false, waits).mayWriteUnchecked(i)) return true;
        }
        return false;
    }

    /** The same launch, to be run once more, with as little as can be of its work done again. */
    public KernelLaunch again() {
        if (!isPlain || knewOfSharing != sharedMemory.hasBeenUsed())
            return new KernelLaunch(declared, range, given, options);
        return bound != null ? this : new KernelLaunch(this);
    }

    public List<KernelArgument> given() {
        return given;
    }

    public DeviceKernel kernel() {
        return declared;
    }

    LaunchState state() {
        return new LaunchState(declared, range, given);
    }

    /** The range with the local size that the kernel will see. */
    public NdRange groupedRange() {
        return kernel.code(checksBounds, waits)
                .grouped(launch(List.of(), null, new Cancellation()));
    }

    @Override
    List<Counted> uses() {
        return arguments.uses();
    }

    @Override
    List<Touch> touches() {
        return arguments.touches();
    }

    @Override
    void requireRunsOn(Queue queue) {
        queue.context().requireSame(kernel.program().context(), "the kernel");
        if (queue.device() != kernel.device()) {
            throw new CodedException(
                    ErrorCode.INVALID_PROGRAM_EXECUTABLE,
                    "kernel '" + kernel.info().name() + "' was built for another device");
        }
    }

    @Override
    boolean isBrief(OpenDevice device) {
        if (bound != null) return true;
        KernelCode code = codeInPlace();
        return code != null && (code.isBrief(range) || code.isLikelyBrief(range));
    }

    @Override
    boolean isInstant(OpenDevice device) {
        if (bound != null) return true;
        KernelCode code = codeInPlace();
        return code != null
                && code.isBrief(range)
                && code.isCompiledFor(launch(arguments.resolve(null), null, new Cancellation()));
    }

    private boolean isSurelyBrief() {
        KernelCode code = codeInPlace();
        return code != null && code.isBrief(range);
    }

    /** The kernel's code, if it has any yet, and the launch has nothing to do but run it. */
    private @Nullable KernelCode codeInPlace() {
        return isPlain && arguments.stayInPlace() ? kernel.known(checksBounds) : null;
    }

    @Override
    long afterCompiling(long nanos) {
        return waits.afterCompiling(nanos);
    }

    /** Does the compiling that this launch would need, in place of running it. */
    public void prepare() {
        withArguments(this::prepare);
    }

    private void withArguments(Consumer<List<Argument>> work) {
        SharedMemory.Snapshot regions = arguments.takeRegions();
        try {
            work.accept(arguments.resolve(regions));
        } finally {
            if (regions != null) regions.release();
        }
    }

    private void prepare(List<Argument> resolved) {
        if (range.size() == 0) return;
        KernelCode code = kernel.code(checksBounds, waits);
        PrintfBuffers buffers = kernel.printfBuffers();
        Storage printf = buffers == null ? null : buffers.borrow();
        try (var staging = new Staging(kernel.program().context(), kernel.device(), arguments)) {
            if (!arguments.toStage().isEmpty()) {
                var _ = kernel.writesWholeInts(waits);
            }
            code.prepare(launch(staging.replace(resolved), printf, new Cancellation()));
        } finally {
            if (buffers != null && printf != null) buffers.giveBack(printf);
        }
    }

    @Override
    @Nullable Work asStep(OpenDevice device, Cancellation cancellation) {
        if (!isPlain || bound != null) return null;
        KernelCode code = kernel.code(checksBounds, waits);
        if (isSurelyBrief()) return null;
        return new Work.Dispatch(code, launch(arguments.resolve(null), null, cancellation));
    }

    @Override
    @Nullable CodedException stoppedBy(Cancellation batch) {
        return batch.isCancelled() ? interrupted() : null;
    }

    @Override
    @Nullable Activity beginActivity() {
        return Activities.launch(kernel.device().info().name(), kernel.info().name(), range);
    }

    @Override
    void report(Observer observer, Queue queue, long start, long end, boolean hasFailed) {
        var job = new Observer.Launched(kernel.info().name(), range);
        observer.ran(queue, job, start, end, hasFailed);
    }

    @Override
    void run(OpenDevice device) {
        Activity activity = Activities.mayBeWanted() ? beginActivity() : null;
        try {
            if (activity == null) execute();
            else activity.during(this::execute);
        } catch (KernelFault e) {
            throw kernel.withCalls(e);
        }
    }

    private void execute() {
        Runnable ready = bound;
        if (ready == null && !isSurelyBrief()) {
            withArguments(this::runInFull);
            return;
        }
        if (Thread.currentThread().isInterrupted()) throw interrupted();
        if (ready == null) {
            ready =
                    kernel.code(checksBounds, waits)
                            .bind(launch(arguments.resolve(null), null, new Cancellation()));
            bound = ready;
        }
        ready.run();
    }

    private void runInFull(List<Argument> resolved) {
        if (range.size() == 0) return;
        KernelCode code = kernel.code(checksBounds, waits);
        if (options.bugChecks()) runChecked(code, resolved);
        else runPrinting(code, resolved);
    }

    private void runChecked(KernelCode code, List<Argument> resolved) {
        var bugs = new ArrayList<Bug>();
        Consumer<Bug> report = options.bugs();
        try {
            runPrinting(
                    launch -> {
                        KernelFault badAccess = code.runChecked(launch, bugs);
                        if (badAccess != null && report != null) throw badAccess;
                    },
                    resolved);
        } catch (KernelFault e) {
            throw e.with(bugs);
        } finally {
            if (report != null) bugs.forEach(report);
        }
        if (report == null && !bugs.isEmpty()) throw Faults.bugsFound(kernel.info().name(), bugs);
    }

    private void runPrinting(KernelCode code, List<Argument> resolved) {
        if (Thread.currentThread().isInterrupted()) throw interrupted();
        PrintfBuffers buffers = kernel.printfBuffers();
        Storage printf = buffers == null ? null : buffers.borrow();
        try {
            arguments.takePipes();
            KernelCode safe = holding(arguments.closableSegments(), code);
            if (arguments.toStage().isEmpty()) runWatched(safe, resolved, printf);
            else if (isConfined()) runStaged(safe, resolved, printf);
            else OffCarrier.run(() -> runStaged(safe, resolved, printf));
        } catch (InterruptedException _) {
            throw interrupted();
        } finally {
            try {
                if (buffers != null && printf != null)
                    buffers.drain(printf, options.printfOutput());
            } finally {
                arguments.releasePipes();
            }
        }
    }

    private static KernelCode holding(List<MemorySegment> segments, KernelCode code) {
        return segments.isEmpty()
                ? code
                : launch -> ArenaHold.during(segments, () -> code.run(launch));
    }

    private void runStaged(KernelCode code, List<Argument> resolved, @Nullable Storage printf) {
        try (var staging = new Staging(kernel.program().context(), kernel.device(), arguments)) {
            List<Argument> staged = staging.replace(resolved);
            staging.load(kernel.writesWholeInts(waits));
            try {
                runWatched(code, staged, printf);
            } finally {
                // Reading a device that has run nothing could still wait for its compiler.
                if (!waits.gaveUpOnCompiler()) staging.store();
            }
        } catch (InterruptedException _) {
            throw interrupted();
        }
    }

    private void runWatched(KernelCode code, List<Argument> resolved, @Nullable Storage printf) {
        if (OffCarrier.isNeeded() && (kernel.device().backend().usesAddresses() || !isConfined())) {
            OffCarrier.run(() -> runWatched(code, resolved, printf));
            return;
        }
        Watchdog.Watch watch = waits.startWatch();
        try {
            code.run(launch(resolved, printf, watch.cancellation()));
        } finally {
            kernel.device().watchdog().finish(watch);
        }
        if (watch.cancellation().isCancelled())
            throw watch.cancellation().hasTimedOut() ? waits.timedOut() : interrupted();
    }

    private Launch launch(
            List<Argument> resolved, @Nullable Storage printf, Cancellation cancellation) {
        return new Launch(
                range,
                resolved,
                printf,
                cancellation,
                hasTimeout(),
                waits,
                declared.badReads(options),
                options.partition());
    }

    private boolean hasTimeout() {
        return options.timeoutNanos() != LaunchOptions.NO_TIMEOUT;
    }

    KernelFault interrupted() {
        return waits.interrupted("");
    }
}
