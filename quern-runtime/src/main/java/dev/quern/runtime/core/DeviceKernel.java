package dev.quern.runtime.core;

import dev.quern.abi.KernelInfo;
import dev.quern.analysis.Footprint;
import dev.quern.analysis.KernelSummary;
import dev.quern.builtin.library.Library;
import dev.quern.compiler.Inspector;
import dev.quern.intel.resource.ImageAnalysis;
import dev.quern.intel.resource.ImageUses;
import dev.quern.ir.Function;
import dev.quern.ir.Location;
import dev.quern.options.Flag;
import dev.quern.runtime.events.Activities;
import dev.quern.runtime.events.Activity;
import dev.quern.runtime.spi.Argument;
import dev.quern.runtime.spi.CodedException;
import dev.quern.runtime.spi.ErrorCode;
import dev.quern.runtime.spi.Faults;
import dev.quern.runtime.spi.KernelCode;
import dev.quern.runtime.spi.KernelFault;
import dev.quern.runtime.spi.NdRange;
import dev.quern.transform.lower.shared.LowerAddresses;

import org.jspecify.annotations.Nullable;

import java.util.BitSet;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import java.util.function.Consumer;

/** What is worked out once for a kernel, on first use, and shared by all its launches. */
public final class DeviceKernel {
    private record Usage(
            int maxGroupSize, long localMemory, @Nullable PrintfBuffers printfBuffers) {}

    /** A compilation to wait for: the one that was asked for, or one that was under way. */
    record Turn(Compilation compilation, boolean isNew) {}

    private final DeviceProgram program;
    private final Function function;
    private final KernelInfo info;
    private final boolean isMotionEstimation;
    private final boolean needsUniformGroups;
    private final Map<BitSet, DeviceKernel> withAddresses = new ConcurrentHashMap<>();
    private volatile @Nullable Boolean seesAddresses;
    private final Set<String> reportedLines = ConcurrentHashMap.newKeySet();
    private volatile @Nullable ImageUses imageUses;
    private volatile @Nullable KernelCode checked;
    private volatile @Nullable KernelCode unchecked;
    private volatile @Nullable Usage usage;
    private volatile @Nullable Boolean writesWholeInts;
    private volatile boolean isInspected;
    private @Nullable Compilation latest;

    /** The function has buffers where {@code info} has pipes, and may have more parameters. */
    DeviceKernel(DeviceProgram program, Function function, KernelInfo info) {
        this.info = info;
        this.program = program;
        this.function = function;
        isMotionEstimation = MotionEstimation.is(function);
        needsUniformGroups = program.binary().options().has(Flag.UNIFORM_WORK_GROUP_SIZE);
    }

    OpenDevice device() {
        return program.device();
    }

    public DeviceProgram program() {
        return program;
    }

    public KernelInfo info() {
        return info;
    }

    /** The most work-items that a group of this kernel can have, or the number that it requires. */
    public int maxWorkGroupSize() {
        if (info.requiredGroupSize().isEmpty()) return usage().maxGroupSize();
        long required = 1;
        for (int size : info.requiredGroupSize()) required = Math.min(required * size, 1L << 31);
        return (int) Math.min(required, usage().maxGroupSize());
    }

    public int subGroupSize() {
        return program.executable().subGroupSize(function);
    }

    /** The bytes of a work-item's private variables, before any are optimised away. */
    public long privateMemory() {
        return KernelSummary.of(function).privateMemory();
    }

    public ImageUses imageUses() {
        ImageUses uses = imageUses;
        if (uses == null) {
            uses = ImageAnalysis.uses(function);
            imageUses = uses;
        }
        return uses;
    }

    public Footprint footprint() {
        ImageChecks.requireRunnable(info(), imageUses());
        return Inspector.footprint(function, program.device().library());
    }

    /** Whether it makes a difference to the kernel that pointers have their real addresses. */
    boolean seesAddresses() {
        Boolean known = seesAddresses;
        if (known == null) {
            known = LowerAddresses.seesAddresses(function);
            seesAddresses = known;
        }
        return known;
    }

    /** The same kernel after {@link LowerAddresses}. The set must not change. */
    DeviceKernel withAddresses(BitSet shared) {
        return withAddresses.computeIfAbsent(
                shared, _ -> new DeviceKernel(program, LowerAddresses.run(function, shared), info));
    }

    /** Refuses {@link LaunchOptions#bugChecks} unless the device has them. */
    public void requireFindsBugs() {
        if (device().findsBugs()) return;
        throw new CodedException(
                ErrorCode.NO_SUCH_FEATURE,
                "device '" + device().info().name() + "' does not look for bugs; 'debug' does");
    }

    /** Refuses a launch that the kernel or the device cannot take, or gives the range to run. */
    NdRange check(
            NdRange range,
            List<KernelArgument> arguments,
            LaunchOptions options,
            LaunchWaits compiler) {
        if (!isInspected) compiler.compile("analysis", this::inspect);
        NdRange fitted = RangeCheck.fit(range, info, usage().maxGroupSize(), needsUniformGroups);
        requireLocalMemory(arguments);
        // The bug checks tell more about a wrong image format: the call and its line.
        if (!options.bugChecks()) ImageChecks.requireFittingFormats(info, imageUses(), arguments);
        if (isMotionEstimation) MotionEstimation.check(range, arguments);
        return fitted;
    }

    private void requireLocalMemory(List<KernelArgument> arguments) {
        long needed = localMemory();
        for (int i = 0; i < arguments.size(); i++) {
            if (ArgumentCheck.valueOf(arguments.get(i)) instanceof Argument.LocalMemory local) {
                needed += Math.min(local.size(), Long.MAX_VALUE - needed);
            }
        }
        long limit = device().info().limits().localMemory();
        if (needed > limit) throw Faults.limit(info.name(), "bytes of local memory", needed, limit);
    }

    /** Works out what the checks of a launch ask for, which takes long in a large kernel. */
    private void inspect() {
        var _ = usage();
        var _ = imageUses();
        isInspected = true;
    }

    KernelCode code(boolean boundsChecks, LaunchWaits compiler) {
        if (known(boundsChecks) == null)
            compiler.compile("preparation", () -> prepare(boundsChecks));
        return Objects.requireNonNull(known(boundsChecks));
    }

    /** The same, or null if it has yet to be compiled. */
    @Nullable KernelCode known(boolean boundsChecks) {
        return boundsChecks ? checked : unchecked;
    }

    private void prepare(boolean boundsChecks) {
        if (known(boundsChecks) != null) return;
        ImageChecks.requireRunnable(info(), imageUses());
        KernelCode code = program.executable().prepare(function, boundsChecks);
        if (boundsChecks) checked = code;
        else unchecked = code;
    }

    /** Passes on a launch's bad reads, but for those on lines that have been reported. */
    @Nullable Consumer<KernelFault> badReads(LaunchOptions options) {
        Consumer<KernelFault> report = options.badReads();
        if (report == null) return null;
        return read -> {
            Location at = read.location();
            if (reportedLines.add(at == null ? "" : at.file() + ":" + at.line()))
                report.accept(withCalls(read));
        };
    }

    KernelFault withCalls(KernelFault fault) {
        return Callers.addTo(fault, function);
    }

    boolean hasReportedReads() {
        return !reportedLines.isEmpty();
    }

    String functionName() {
        return function.name();
    }

    /** See {@link StoreWidths}. Only launches that copy wrapped segments ask. */
    boolean writesWholeInts(LaunchWaits compiler) {
        if (writesWholeInts == null) {
            Library library = program.device().library();
            compiler.compile(
                    "analysis",
                    () -> writesWholeInts = StoreWidths.areWholeInts(function, library));
        }
        return Objects.requireNonNull(writesWholeInts);
    }

    /** Starts the work, unless the kernel's one compilation at a time is taken. */
    synchronized Turn compile(String stage, Runnable work, List<Counted> uses) {
        if (latest != null && !latest.isFinished()) return new Turn(latest, false);
        latest = Compilation.start(() -> record(stage, work), uses);
        return new Turn(latest, true);
    }

    private void record(String stage, Runnable work) {
        Activity activity = Activities.compilation(device().info().name(), info.name(), stage);
        long start = System.nanoTime();
        if (activity == null) work.run();
        else activity.during(work);
        Observer observer = program.context().observer();
        if (observer != null) observer.compiled(this, stage, start, System.nanoTime());
    }

    /** The bytes of the local variables that the kernel uses. */
    public long localMemory() {
        return usage().localMemory();
    }

    /** The program's printf buffers, if this kernel prints. */
    @Nullable PrintfBuffers printfBuffers() {
        return usage().printfBuffers();
    }

    private Usage usage() {
        Usage known = usage;
        if (known != null) return known;

        var summary = KernelSummary.of(function);
        long localMemory =
                summary.localMemory(1) + program.executable().libraryLocalMemory(function);
        PrintfBuffers buffer = program.printfBuffers();
        boolean prints = buffer != null && summary.globals().contains(buffer.variable());
        int maxGroupSize =
                Math.min(
                        device().info().limits().maxWorkGroupSize(),
                        program.executable().maxGroupSize(function));
        known = new Usage(maxGroupSize, localMemory, prints ? buffer : null);
        usage = known;
        return known;
    }
}
