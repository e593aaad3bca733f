package dev.quern.fuzz;

import dev.quern.fuzz.kernel.Sample;
import dev.quern.runtime.ArgumentException;
import dev.quern.runtime.Device;

import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.SplittableRandom;
import java.util.stream.Stream;

/** The devices that a kernel runs on, and how each launches it. The seed draws them. */
final class Lineup {
    /**
     * An instruction set, and the options for its processors.
     *
     * @param lanes the floats to a register
     */
    private record Isa(int lanes, List<String> processors) {
        /** Keeps those that this machine can run. */
        static Isa of(int lanes, String... names) {
            return new Isa(
                    lanes,
                    Stream.of(names).map(name -> ",isa=" + name).filter(Isa::opens).toList());
        }

        private static boolean opens(String option) {
            try {
                Device.open(CPU + option).close();
                return true;
            } catch (ArgumentException _) {
                return false;
            }
        }
    }

    private static final String CPU = "cpu:cache=0";
    private static final List<Isa> ISAS =
            Stream.of(
                            Isa.of(16, "znver4", "cascadelake", "sapphirerapids"),
                            Isa.of(8, "avx2", "znver3", "skylake"),
                            Isa.of(4, "sse4"))
                    .filter(isa -> !isa.processors.isEmpty())
                    .toList();
    private static final Isa HOST = new Isa(4, List.of(""));
    private static final List<String> VULKAN_BY_TURNS =
            List.of(
                    "",
                    ":flags=-arch=spir",
                    "",
                    ":flags=-physical-storage-buffers",
                    ":long=emulated",
                    ":flags=-arch=spir -pod-ubo -constant-args-ubo -int8=0",
                    ":flags=-no-8bit-storage=ssbo -no-16bit-storage=ssbo -cluster-pod-kernel-args=0",
                    "",
                    ":long=emulated,flags=-arch=spir64");

    /** What drivers commonly allow. Quern refuses a launch that needs more. */
    private static final int UNIFORM_BUFFER_BYTES = 65_536;

    private final long seed;
    private final Sample sample;
    private final SplittableRandom random;

    private Lineup(long seed, Sample sample) {
        this.seed = seed;
        this.sample = sample;
        // The kernel has drawn from the seed itself.
        random = new SplittableRandom(~seed);
    }

    /**
     * Expands names of devices. {@code cpu} and {@code vulkan} stand for a seed's whole lineup, and
     * {@code cpu-by-turns} for one of cpu's. Any other name is one device. Those that cannot run
     * the kernel are left out.
     */
    static List<String> of(List<String> names, long seed, Sample sample) {
        return names.stream()
                .flatMap(name -> new Lineup(seed, sample).expand(name).stream())
                .toList();
    }

    private List<String> expand(String name) {
        if (Judge.isPeer(name)) return sample.needsOptionalFeatures() ? List.of() : List.of(name);
        if (name.contains("vulkan") && sample.needsCpu()) return List.of();
        return switch (name) {
            case "cpu" -> cpus();
            case "cpu-by-turns" -> List.of(among(cpus()));
            case "vulkan" ->
                    List.of(
                            launched(
                                    among(List.of("", "", "", Judge.TOLERANT)),
                                    name + vulkanOptions()));
            default -> List.of(launched("", name));
        };
    }

    /** The host and the next instruction set as they plan it, then a forced plan on each. */
    private List<String> cpus() {
        var options = new ArrayList<>(List.of(""));
        // With one thread, small launches have room for the wider vectors.
        if (ISAS.size() > 1) options.add(among(ISAS.get(1).processors) + ",threads=1");
        for (Isa isa : ISAS.isEmpty() ? List.of(HOST) : ISAS)
            options.add(among(isa.processors) + ",threads=1" + among(plans(isa)));
        List<String> ways =
                List.of(
                        "",
                        "",
                        "",
                        "",
                        Judge.TOLERANT,
                        Judge.TOLERANT,
                        Judge.TOLERANT,
                        Judge.UNCHECKED);
        return options.stream().map(each -> launched(among(ways), CPU + each)).toList();
    }

    private List<String> plans(Isa isa) {
        var plans =
                new ArrayList<>(
                        List.of(
                                ",plan=first_rival",
                                ",plan=first_rival",
                                ",plan=last_rival",
                                ",plan=loose",
                                ",plan=general",
                                ",plan=streaming",
                                ",plan=large_buffers",
                                ",lanes=1",
                                ",lanes=" + isa.lanes / 2,
                                ",lanes=" + 2 * isa.lanes,
                                ",lanes=" + 4 * isa.lanes));
        if (sample.dimensions() == 1) return plans;
        for (String rows :
                List.of(",rows=2", ",rows=4", ",rows=8", ",rows=2,lanes=4", ",rows=4,plan=loose"))
            plans.addAll(Collections.nCopies(rows.contains("plan") ? 1 : 3, rows));
        return plans;
    }

    private String launched(String way, String device) {
        return (sample.readsOutside() && !device.startsWith(Judge.TOLERANT) ? Judge.TOLERANT : way)
                + device;
    }

    private String vulkanOptions() {
        String options = VULKAN_BY_TURNS.get(Math.floorMod(seed, VULKAN_BY_TURNS.size()));
        // Physical buffers have no bounds to check.
        if (sample.readsOutside() && options.contains("physical")) return "";
        // An emulated long has no atomics.
        if (options.contains("emulated") && sample.source().contains("atom_")) return "";
        return sample.largestConstant() > UNIFORM_BUFFER_BYTES
                ? options.replace(" -constant-args-ubo", "")
                : options;
    }

    private <T> T among(List<T> items) {
        return items.get(random.nextInt(items.size()));
    }
}
