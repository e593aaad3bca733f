package dev.quern.devices.files;

import static dev.quern.devices.Fixtures.isVulkan;

import static org.junit.jupiter.api.Assertions.assertEquals;

import dev.quern.cli.host.QuernHost;
import dev.quern.devices.OnEveryDevice;
import dev.quern.runtime.Device;
import dev.quern.testing.Corpus;
import dev.quern.testing.SwiftShader;

import java.io.IOException;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;

/** Self-checking kernels pass on every device. lavapipe compiles slowly, so it gets samples. */
@SwiftShader.Tested
class KernelFilesTest {

    /** It declares doubles without asking for the extension. */
    private static final String ASSUMES_DOUBLE = "vector-data-types.cl";

    @OnEveryDevice(everyWidth = true)
    void ownFilesPass(String name) throws IOException {
        List<Path> cases = KernelFiles.in("tests/cases");
        var others = new ArrayList<>(KernelFiles.in("tests"));
        others.removeAll(cases);
        boolean isSampled = name.startsWith("vulkan") || name.equals("cpu:lanes=1");
        var files = new ArrayList<>(cases);
        files.addAll(isSampled ? Corpus.sample(others, 16) : others);
        try (Device device = Device.open(name)) {
            assertAllPass(device, files);
        }
    }

    /** A timeout gives each loop one more exit on vulkan, which hides some drivers' faults. */
    @OnEveryDevice
    void loopResultsHoldWithoutATimeout(String name) throws IOException {
        List<Path> files =
                KernelFiles.in("tests/cases").stream()
                        .filter(file -> file.endsWith("value-outlives-uneven-loop.cl"))
                        .toList();
        assertEquals(1, files.size());
        try (Device device = Device.open(name)) {
            KernelFiles.assertAllPass(new QuernHost(device, kernel -> kernel), files);
        }
    }

    @OnEveryDevice(everyWidth = true)
    void soundPiglitFilesPass(String name) throws IOException {
        List<Path> files = Corpus.soundPiglitFiles();
        assertEquals(613, files.size());
        try (Device device = Device.open(name)) {
            if (!device.info().features().fusedFma()) files = Corpus.soundPiglitFilesWithoutFma();
            if (isVulkan(device)) files = Corpus.sample(files, 20);
            else if (name.contains("isa=") || name.contains("lanes="))
                files = Corpus.sample(files, 40);
            assertAllPass(device, files);
        }
    }

    private static void assertAllPass(Device device, List<Path> files) {
        var runnable = new ArrayList<>(files);
        if (!device.info().features().hasDouble())
            runnable.removeIf(file -> file.endsWith(ASSUMES_DOUBLE));
        var host = new QuernHost(device, kernel -> kernel.withTimeout(Duration.ofMinutes(2)));
        KernelFiles.assertAllPass(host, runnable);
    }
}
