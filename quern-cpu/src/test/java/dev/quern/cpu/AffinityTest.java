package dev.quern.cpu;

import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertNotEquals;
import static org.junit.jupiter.api.Assertions.assertNull;
import static org.junit.jupiter.api.Assumptions.assumeTrue;

import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.condition.EnabledOnOs;
import org.junit.jupiter.api.condition.OS;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.concurrent.Executors;

@EnabledOnOs(OS.LINUX)
class AffinityTest {
    private static String allowedCores() throws IOException {
        return Files.readAllLines(Path.of("/proc/thread-self/status")).stream()
                .filter(line -> line.startsWith("Cpus_allowed_list"))
                .findFirst()
                .orElseThrow();
    }

    @Test
    void helpersMoveAndTheCallerDoesNot() throws Exception {
        assumeTrue(Runtime.getRuntime().availableProcessors() > 1);
        String all = allowedCores();
        Affinity affinity = Affinity.of(2);
        try (var helper = Executors.newSingleThreadExecutor()) {
            helper.submit(affinity::enrol).get();
            affinity.keepHelpersAway();
            assertNotEquals(all, helper.submit(AffinityTest::allowedCores).get());
        }
        assertEquals(all, allowedCores());
    }

    @Test
    void manyThreadsAreLeftAlone() {
        assertNull(Affinity.of(64));
    }
}
