package dev.quern.image;

import dev.quern.runtime.Device;
import dev.quern.runtime.Kernel;

import java.util.HashMap;
import java.util.List;
import java.util.Map;

/** The devices under test, which keep the kernels they have built. */
final class Devices implements AutoCloseable {
    final Device debug = Device.open("debug");
    final Device cpu = Device.open("cpu");
    private final Map<List<Object>, Kernel> kernels = new HashMap<>();

    List<Device> both() {
        return List.of(debug, cpu);
    }

    /** The first kernel of a source. */
    Kernel kernel(Device device, String source) {
        return kernels.computeIfAbsent(
                List.of(device, source), _ -> device.build(source).kernels().getFirst());
    }

    @Override
    public void close() {
        debug.close();
        cpu.close();
    }
}
