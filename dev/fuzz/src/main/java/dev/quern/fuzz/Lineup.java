package dev.quern.fuzz;

import dev.quern.fuzz.kernel.Sample;

import java.util.ArrayList;
import java.util.List;

/** The devices that a kernel runs on: some always, and others by turns. */
final class Lineup {
    private static final String CPU = "cpu:cache=0";
    private static final List<String> CPU_ALWAYS =
            List.of("", ",isa=avx2", ",lanes=4,rows=2", ",isa=avx2,lanes=8,rows=4");
    private static final List<String> CPU_BY_TURNS =
            List.of(",lanes=1", ",lanes=32,rows=8", ",lanes=64", ",isa=sse4", ",isa=avx2,lanes=32");
    private static final List<String> VULKAN_BY_TURNS =
            List.of(
                    "",
                    ":flags=-arch=spir",
                    "",
                    ":flags=-physical-storage-buffers",
                    "",
                    ":flags=-arch=spir -pod-ubo -constant-args-ubo -int8=0",
                    ":flags=-no-8bit-storage=ssbo -no-16bit-storage=ssbo -cluster-pod-kernel-args=0");

    /** What drivers commonly allow. Quern refuses a launch that needs more. */
    private static final int UNIFORM_BUFFER_BYTES = 65_536;

    private Lineup() {}

    /**
     * Expands names of devices. {@code cpu} and {@code vulkan} stand for a seed's whole lineup, and
     * {@code cpu-by-turns} for one of cpu's. Any other name is one device.
     */
    static List<String> of(List<String> names, long seed, Sample sample) {
        var devices = new ArrayList<String>();
        for (String name : names) {
            switch (name) {
                case "cpu" -> {
                    for (String options : CPU_ALWAYS) devices.add(CPU + options);
                    devices.add(CPU + turn(CPU_BY_TURNS, seed));
                }
                case "cpu-by-turns" ->
                        devices.add(CPU + turn(seed % 3 == 0 ? CPU_BY_TURNS : CPU_ALWAYS, seed));
                case "vulkan" -> devices.add(name + vulkanOptions(seed, sample));
                default -> devices.add(name);
            }
        }
        return devices;
    }

    private static String vulkanOptions(long seed, Sample sample) {
        String options = turn(VULKAN_BY_TURNS, seed);
        return sample.largestConstant() > UNIFORM_BUFFER_BYTES
                ? options.replace(" -constant-args-ubo", "")
                : options;
    }

    private static String turn(List<String> options, long seed) {
        return options.get(Math.floorMod(seed, options.size()));
    }
}
