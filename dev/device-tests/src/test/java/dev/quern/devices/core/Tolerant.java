package dev.quern.devices.core;

import dev.quern.runtime.core.DeviceKernel;
import dev.quern.runtime.core.KernelLaunch;
import dev.quern.runtime.core.LaunchOptions;
import dev.quern.runtime.spi.KernelFault;
import dev.quern.runtime.spi.NdRange;

import java.util.List;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.stream.Stream;

/** One kernel on one device, whose launches tolerate bad reads. */
final class Tolerant implements AutoCloseable {
    final Rig rig;
    final List<KernelFault> reads = new CopyOnWriteArrayList<>();
    LaunchOptions options = LaunchOptions.printingTo(_ -> {}).toleratingBadReads(reads::add);
    private DeviceKernel kernel;

    Tolerant(String device) {
        rig = new Rig(device);
    }

    /** Builds a source whose kernel is called {@code k}, and forgets the reads so far. */
    Tolerant build(String source) {
        kernel = rig.program(source).kernel("k");
        reads.clear();
        return this;
    }

    KernelLaunch launch(NdRange range, Object... values) {
        return new KernelLaunch(
                kernel, range, Stream.of(values).map(Rig::argument).toList(), options);
    }

    void run(NdRange range, Object... values) {
        rig.queue.run(launch(range, values));
    }

    /** The lines that have been reported, in ascending order. */
    List<Integer> lines() {
        return reads.stream().map(read -> read.location().line()).sorted().toList();
    }

    @Override
    public void close() {
        rig.close();
    }
}
