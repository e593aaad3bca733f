package dev.quern.devices.image;

import dev.quern.runtime.Device;
import dev.quern.runtime.Kernel;
import dev.quern.testing.Lavapipe;
import dev.quern.testing.Prerequisites;

import java.util.HashMap;
import java.util.List;
import java.util.Map;

/** The devices under test, which keep the kernels they have built. */
final class Devices implements AutoCloseable {
    final Device debug = Device.open("debug");
    final Device cpu = Device.open("cpu");
    private final Map<List<Object>, Kernel> kernels = new HashMap<>();

    private final Map<String, Device> vulkan = new HashMap<>();

    /**
     * The vulkan device, whose images are {@code vulkan} where they can be, or {@code software}.
     */
    Device vulkan(String images) {
        return vulkan.computeIfAbsent(
                images, _ -> Device.open(Lavapipe.device("images=" + images)));
    }

    /** All three, with images in software on vulkan so that their results are exact. */
    List<Device> all() {
        return List.of(debug, cpu, vulkan("software"));
    }

    /** The same for tests of many variants. Vulkan compiles slowly, so only a full run has it. */
    List<Device> exact() {
        return Prerequisites.FULL ? all() : List.of(debug, cpu);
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
        vulkan.values().forEach(Device::close);
    }
}
