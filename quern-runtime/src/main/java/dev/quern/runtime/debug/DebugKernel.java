package dev.quern.runtime.debug;

import dev.quern.abi.KernelInfo;
import dev.quern.eval.RegisterCode;
import dev.quern.runtime.spi.Bug;
import dev.quern.runtime.spi.HostVariables;
import dev.quern.runtime.spi.KernelCode;
import dev.quern.runtime.spi.KernelFault;
import dev.quern.runtime.spi.Launch;
import dev.quern.runtime.spi.NdRange;

import org.jspecify.annotations.Nullable;

import java.util.List;

/** A kernel on the {@code debug} device. */
record DebugKernel(KernelInfo info, RegisterCode code, HostVariables variables)
        implements KernelCode {

    @Override
    public void run(Launch launch) {
        NdRange range = grouped(launch);
        var badAccesses = new BadAccesses(info, launch.badReads());
        new Scheduler(info, code, memory(launch), range, launch.cancellation(), null, badAccesses)
                .run();
    }

    @Override
    public @Nullable KernelFault runChecked(Launch launch, List<Bug> findings) {
        NdRange range = grouped(launch);
        LaunchMemory memory = memory(launch);
        var finder = new BugFinder(info, code, memory, range);
        var badAccesses = new BadAccesses(info, launch.badReads());
        try {
            new Scheduler(info, code, memory, range, launch.cancellation(), finder, badAccesses)
                    .run();
            return badAccesses.firstRefused();
        } finally {
            findings.addAll(finder.findings().list());
        }
    }

    private LaunchMemory memory(Launch launch) {
        return new LaunchMemory(
                info,
                code.allocate(global ->
                        variables.isPrintfBuffer(global)
                                ? launch.printfMemory()
                                : variables.segment(global)),
                launch);
    }
}
