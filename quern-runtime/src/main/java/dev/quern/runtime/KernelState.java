package dev.quern.runtime;

import dev.quern.abi.KernelInfo;
import dev.quern.analysis.Footprint;
import dev.quern.analysis.KernelSummary;
import dev.quern.builtin.library.Library;
import dev.quern.compiler.Inspector;
import dev.quern.intel.resource.ImageAnalysis;
import dev.quern.intel.resource.ImageUses;
import dev.quern.ir.Function;
import dev.quern.runtime.spi.Argument;
import dev.quern.runtime.spi.KernelCode;
import dev.quern.runtime.spi.Launch;

import org.jspecify.annotations.Nullable;

import java.util.List;
import java.util.Objects;

/** What is worked out once for a kernel, on first use, and shared by all its launches. */
final class KernelState {
    private record Usage(long localMemory, @Nullable PrintfBuffer printfBuffer) {}

    /** A compilation to wait for: the one that was asked for, or one that was under way. */
    record Turn(Compilation compilation, boolean isNew) {}

    private final Program program;
    private final Function function;
    private final KernelInfo info;
    private volatile @Nullable ImageUses imageUses;
    private volatile @Nullable KernelCode checked;
    private volatile @Nullable KernelCode unchecked;
    private volatile @Nullable Usage usage;
    private volatile @Nullable Boolean writesWholeInts;
    private volatile boolean isInspected;
    private @Nullable Compilation latest;

    /** The function has buffers where {@code info} has pipes. */
    KernelState(Program program, Function function, KernelInfo info) {
        this.info = info;
        this.program = program;
        this.function = function;
    }

    Program program() {
        return program;
    }

    KernelInfo info() {
        return info;
    }

    int maxGroupSize() {
        int deviceLimit = program.device().info().limits().maxWorkGroupSize();
        return Math.min(deviceLimit, program.executable().maxGroupSize(function));
    }

    ImageUses imageUses() {
        ImageUses uses = imageUses;
        if (uses == null) {
            uses = ImageAnalysis.uses(function);
            imageUses = uses;
        }
        return uses;
    }

    Footprint footprint() {
        ImageChecks.requireRunnable(info(), imageUses());
        return Inspector.footprint(function, program.device().library());
    }

    /** Applies the rules of a built-in kernel, if this is one. */
    void check(Range range, List<Argument> arguments) {
        BuiltInKernels.check(function, range, arguments);
    }

    boolean isInspected() {
        return isInspected;
    }

    /** Works out what the checks of a launch ask for, which takes long in a large kernel. */
    void inspect() {
        var _ = maxGroupSize();
        var _ = imageUses();
        var _ = usage();
        isInspected = true;
    }

    KernelCode code(boolean boundsChecks, Launch.Compiler compiler) {
        if (known(boundsChecks) == null) compiler.compile(() -> prepare(boundsChecks));
        return Objects.requireNonNull(known(boundsChecks));
    }

    private @Nullable KernelCode known(boolean boundsChecks) {
        return boundsChecks ? checked : unchecked;
    }

    private void prepare(boolean boundsChecks) {
        if (known(boundsChecks) != null) return;
        ImageChecks.requireRunnable(info(), imageUses());
        KernelCode code = program.executable().prepare(function, boundsChecks);
        if (boundsChecks) checked = code;
        else unchecked = code;
    }

    /** See {@link StoreWidths}. Only launches that copy wrapped segments ask. */
    boolean writesWholeInts(Launch.Compiler compiler) {
        if (writesWholeInts == null) {
            Library library = program.device().library();
            compiler.compile(() -> writesWholeInts = StoreWidths.areWholeInts(function, library));
        }
        return Objects.requireNonNull(writesWholeInts);
    }

    /** Starts the work, unless the kernel's one compilation at a time is taken. */
    synchronized Turn compile(Runnable work, List<Claim> claims) {
        if (latest != null && !latest.isFinished()) return new Turn(latest, false);
        latest = Compilation.start(work, claims);
        return new Turn(latest, true);
    }

    /** The bytes of the local variables that the kernel uses. */
    long localMemory() {
        return usage().localMemory();
    }

    /** The program's printf buffer, if this kernel prints. */
    @Nullable PrintfBuffer printfBuffer() {
        return usage().printfBuffer();
    }

    private Usage usage() {
        Usage known = usage;
        if (known != null) return known;

        var summary = KernelSummary.of(function);
        long localMemory =
                summary.localMemory(1) + program.executable().libraryLocalMemory(function);
        PrintfBuffer buffer = program.printfBuffer();
        boolean prints = buffer != null && summary.globals().contains(buffer.variable());
        known = new Usage(localMemory, prints ? buffer : null);
        usage = known;
        return known;
    }
}
