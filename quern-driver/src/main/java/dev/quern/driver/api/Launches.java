package dev.quern.driver.api;

import static dev.quern.driver.abi.Refusal.require;

import static org.lwjgl.opencl.CL30.*;

import dev.quern.driver.abi.Call;
import dev.quern.driver.abi.HostStreams;
import dev.quern.driver.abi.Pointers;
import dev.quern.driver.abi.Refusal;
import dev.quern.runtime.core.Command;
import dev.quern.runtime.core.DeviceKernel;
import dev.quern.runtime.core.KernelLaunch;
import dev.quern.runtime.core.LaunchOptions;
import dev.quern.runtime.spi.Bug;
import dev.quern.runtime.spi.CodedException;
import dev.quern.runtime.spi.ErrorCode;
import dev.quern.runtime.spi.Faults;
import dev.quern.runtime.spi.KernelFault;
import dev.quern.runtime.spi.NdRange;
import dev.quern.runtime.spi.Partition;

/** The commands that run kernels, and what the host is told of their bad accesses and bugs. */
final class Launches {
    /** A kernel on one device, and how the driver launches it. */
    record Target(DeviceKernel kernel, LaunchOptions options) {}

    /** A kernel's last launch. The next is often the same, or differs only in its arguments. */
    record Latest(ClDevice device, NdRange range, KernelLaunch launch) {}

    private Launches() {}

    static Target target(ClProgram program, DeviceKernel kernel) {
        Reporter reporter = program.context().reporter;
        LaunchOptions options = LaunchOptions.printingTo(HostStreams::print);
        boolean findsBugs = kernel.program().device().findsBugs();
        if (findsBugs) options = options.reportingBugs(bug -> report(program, kernel, bug));
        if (Settings.STRICT) return new Target(kernel, options);
        // Where bugs are looked for, a bad read is one of them.
        return new Target(
                kernel,
                options.toleratingBadReads(
                        findsBugs ? _ -> {} : read -> reporter.report(read.getMessage())));
    }

    /** Reports a bug once for its place, however often the kernel is launched. */
    private static void report(ClProgram program, DeviceKernel kernel, Bug bug) {
        String name = kernel.info().name();
        if (!program.findings.add(
                name + " " + bug.kind() + " " + bug.name() + " " + bug.site().location())) return;
        program.context()
                .reporter
                .reportFinding(
                        Bug.text(
                                        bug.site().location(),
                                        "kernel '" + name + "': " + bug.message(),
                                        bug.count())
                                + Faults.calls(bug.site().location()));
    }

    /** Whether a command's failure is among the findings that have been reported. */
    static boolean isFinding(CodedException failure) {
        return failure instanceof KernelFault fault
                && !fault.bugs().isEmpty()
                && (fault.code() == ErrorCode.BAD_ACCESS
                        || fault.code() == ErrorCode.DIVERGENT_BARRIER);
    }

    static void enqueueRange(Call call) {
        ClQueue queue = ClQueue.of(call.word(0));
        ClKernel kernel = ClKernel.of(call.word(1));
        Latest latest = kernel.latest;
        KernelLaunch launch;
        if (latest == null || latest.device != queue.device || !isRange(call, latest.range))
            launch = launch(queue, kernel, range(call, queue.device, call.word(5)));
        else if (latest.launch.given() != kernel.arguments())
            launch = launch(queue, kernel, latest.range);
        else launch = latest.launch.again();
        queue.enqueue(call, 6, CL_COMMAND_NDRANGE_KERNEL, watched(queue, launch));
    }

    private static Command watched(ClQueue queue, KernelLaunch launch) {
        return Settings.IS_CAPTURING ? Captures.watch(launch, queue.device) : launch;
    }

    /** The launch that the arguments of {@code clEnqueueNDRangeKernel} describe. */
    static Command of(ClQueue queue, Call call) {
        ClKernel kernel = ClKernel.of(call.word(1));
        return watched(queue, newLaunch(queue, kernel, range(call, queue.device, call.word(5))));
    }

    static void suggestLocalSize(Call call) {
        ClQueue queue = ClQueue.of(call.word(0));
        ClKernel kernel = ClKernel.of(call.word(1));
        NdRange range = range(call, queue.device, 0);
        require(range.size() > 0, CL_INVALID_GLOBAL_WORK_SIZE, "the range is empty");
        long out = call.pointer(5, "suggested_local_work_size");
        NdRange grouped = newLaunch(queue, kernel, range).groupedRange();
        for (int d = 0; d < range.dimensions(); d++)
            Pointers.putWord(out + (long) d * Long.BYTES, grouped.local(d));
    }

    static void enqueueTask(Call call) {
        ClQueue queue = ClQueue.of(call.word(0));
        ClKernel kernel = ClKernel.of(call.word(1));
        KernelLaunch launch = launch(queue, kernel, NdRange.of(1).withLocal(1));
        queue.enqueue(call, 2, CL_COMMAND_TASK, watched(queue, launch));
    }

    /** Whether {@link #range} would give this one. */
    private static boolean isRange(Call call, NdRange range) {
        long offset = call.word(3);
        long global = call.word(4);
        long local = call.word(5);
        int dimensions = range.dimensions();
        if (call.integer(2) != dimensions || global == 0 || (local != 0) != range.hasLocal())
            return false;
        for (int d = 0; d < dimensions; d++) {
            if (Pointers.getWord(global, d) != range.global(d)
                    || (local != 0 && Pointers.getWord(local, d) != range.local(d))
                    || (offset == 0 ? 0 : Pointers.getWord(offset, d)) != range.offset(d))
                return false;
        }
        return true;
    }

    private static NdRange range(Call call, ClDevice device, long localSizes) {
        int dimensions = call.integer(2);
        require(
                dimensions >= 1 && dimensions <= 3,
                CL_INVALID_WORK_DIMENSION,
                "work_dim is not 1, 2 or 3");
        // Since OpenCL 2.1, a launch with no global size does nothing.
        NdRange range =
                NdRange.of(
                        call.word(4) == 0
                                ? new long[dimensions]
                                : Pointers.getWords(call.word(4), dimensions));
        if (call.word(3) != 0)
            range = range.withOffset(Pointers.getWords(call.word(3), dimensions));
        if (localSizes == 0 || range.size() == 0) return range;
        long[] local = Pointers.getWords(localSizes, dimensions);
        for (long size : local)
            require(
                    Long.compareUnsigned(size, device.limits().maxWorkGroupSize()) <= 0,
                    CL_INVALID_WORK_ITEM_SIZE,
                    "a local size is above CL_DEVICE_MAX_WORK_ITEM_SIZES");
        return range.withLocal(local);
    }

    private static KernelLaunch launch(ClQueue queue, ClKernel kernel, NdRange range) {
        KernelLaunch launch = newLaunch(queue, kernel, range);
        kernel.latest = new Latest(queue.device, range, launch);
        return launch;
    }

    private static KernelLaunch newLaunch(ClQueue queue, ClKernel kernel, NdRange range) {
        queue.context().requireOwns(kernel, "the kernel");
        Target target = kernel.on(queue.device);
        if (target == null)
            throw new Refusal(
                    CL_INVALID_PROGRAM_EXECUTABLE,
                    "the program is not built for the queue's device");
        Partition partition = queue.device.partition;
        LaunchOptions options =
                partition == null ? target.options() : target.options().on(partition);
        return new KernelLaunch(target.kernel(), range, kernel.arguments(), options);
    }
}
