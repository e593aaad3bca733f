package dev.quern.bench.speed;

import static org.junit.jupiter.api.Assertions.assertNull;

import dev.quern.cli.host.Host;
import dev.quern.cli.host.QuernHost;
import dev.quern.runtime.Device;
import dev.quern.testing.Corpus;
import dev.quern.testing.Lavapipe;
import dev.quern.testing.Tool;

import org.junit.jupiter.api.Named;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.MethodSource;

import java.io.IOException;
import java.lang.foreign.MemorySegment;
import java.util.List;

@Lavapipe.Tested
class VulkanAgreementTest {
    static List<Named<Workload>> workloads() {
        return AgreementWorkloads.all().stream()
                .map(workload -> Named.of(workload.name(), workload))
                .toList();
    }

    static List<Named<Workload>> twins() {
        return Workloads.all().stream()
                .filter(GlslHost::hasTwin)
                .map(workload -> Named.of(workload.name(), workload))
                .toList();
    }

    @ParameterizedTest
    @MethodSource("workloads")
    void vulkanAgreesWithCpu(Workload workload) throws IOException {
        var _ = Corpus.folder(Corpus.DARKTABLE);
        MemorySegment expected = output(quern("cpu"), workload);
        assertNull(
                workload.agreement()
                        .difference(output(quern(Lavapipe.device()), workload), expected));
    }

    @ParameterizedTest
    @MethodSource("twins")
    void glslTwinsComputeTheSame(Workload workload) throws IOException {
        Tool.of("glslangValidator", "--version").run().output();
        MemorySegment ours = output(quern(Lavapipe.device()), workload);
        assertNull(workload.agreement().difference(ours, output(new GlslHost(), workload)));
    }

    private static Host quern(String device) {
        return new QuernHost(Device.open(device), kernel -> kernel);
    }

    private static MemorySegment output(Host host, Workload workload) throws IOException {
        try (host;
                Host.Program program = host.build(workload.source(), workload.options());
                Host.Launch launch =
                        program.prepare(
                                workload.kernel(),
                                workload.grid(),
                                workload.arguments().apply(new Inputs()))) {
            launch.run();
            return launch.read(workload.agreement().outputs().getFirst());
        }
    }
}
