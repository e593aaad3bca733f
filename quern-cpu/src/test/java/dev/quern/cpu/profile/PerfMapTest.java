package dev.quern.cpu.profile;

import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertThrows;
import static org.junit.jupiter.api.Assertions.assertTrue;

import dev.quern.runtime.Device;
import dev.quern.runtime.Range;
import dev.quern.runtime.spi.CodedException;

import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.condition.EnabledOnOs;
import org.junit.jupiter.api.condition.OS;
import org.junit.jupiter.api.io.TempDir;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.attribute.PosixFilePermissions;
import java.util.List;

@EnabledOnOs(OS.LINUX)
class PerfMapTest {
    @TempDir Path folder;

    private static void launch(String name) {
        try (Device device = Device.open(name)) {
            device.build("kernel void k(global int *x) { x[get_global_id(0)] = 1; }")
                    .kernel("k")
                    .run(Range.of(64), device.allocate(256));
        }
    }

    @Test
    void kernelsAreNamedOnlyOnRequestAndNeverShareAddresses() throws IOException {
        Path map = Path.of("/tmp/perf-" + ProcessHandle.current().pid() + ".map");
        Files.deleteIfExists(map);
        try {
            launch("cpu");
            assertTrue(Files.notExists(map));
            // The first launch has left the code in the cache.
            launch("cpu:perf=true");
            launch("cpu:perf=true");
            List<String> lines = Files.readAllLines(map);
            // The spaces make the name long enough for perf.
            assertEquals(
                    2,
                    lines.stream()
                            .filter(line -> line.matches("\\p{XDigit}+ \\p{XDigit}+ k {2}"))
                            .distinct()
                            .count(),
                    lines::toString);
            assertEquals(
                    "rw-------", PosixFilePermissions.toString(Files.getPosixFilePermissions(map)));
        } finally {
            Files.deleteIfExists(map);
        }
    }

    @Test
    void linksAreRefused() throws IOException {
        Path other = Files.writeString(folder.resolve("other"), "kept");
        Path missing = folder.resolve("missing");
        for (Path link :
                List.of(
                        Files.createSymbolicLink(folder.resolve("soft"), other),
                        Files.createSymbolicLink(folder.resolve("dangling"), missing),
                        Files.createLink(folder.resolve("hard"), other)))
            assertThrows(CodedException.class, () -> new PerfMap(link));
        assertEquals("kept", Files.readString(other));
        assertTrue(Files.notExists(missing));
    }
}
