package dev.quern.driver.guest;

import static dev.quern.driver.guest.CHost.assertHolds;

import static org.junit.jupiter.api.Assertions.assertEquals;

import dev.quern.testing.Tool;

import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.condition.EnabledOnOs;
import org.junit.jupiter.api.condition.OS;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;

/** What a process has only one of stays as the host set it. */
@EnabledOnOs(OS.LINUX)
class ProcessStateTest {
    @TempDir static Path folder;
    private static CHost host;

    @BeforeAll
    static void compile() {
        host = CHost.compile("state", folder);
    }

    @ParameterizedTest
    @CsvSource({"locale, C", "locale, C.UTF-8", "mixed_locale, C.UTF-8"})
    void theLocaleStaysAndAnyFileNameWorks(String name, String locale) {
        assertHolds(host.tool(name).environment(Map.of("LC_ALL", locale)));
    }

    @Test
    void includesFollowTheWorkingDirectory() {
        assertHolds(host.tool("directory"));
    }

    @Test
    void theFloatingPointModeIsNeitherChangedNorUsed() {
        assertHolds(host.tool("floats").environment(Map.of("QUERN_DEVICES", "cpu:cache=0")));
    }

    @Test
    void coresAndPriorityStay() {
        assertHolds(host.tool("scheduling"));
    }

    @Test
    void streamsLimitsVariablesAndTheStatusStay(@TempDir Path empty) throws IOException {
        var forOtherJvms = Map.of("JAVA_TOOL_OPTIONS", "-XX:+UseG1GC", "_JAVA_OPTIONS", "-Xmx1m");
        assertEquals(
                new Tool.Result(42, "buffered, typed\n", ""),
                host.tool("process").in(empty).environment(forOtherJvms).input("typed\n").run());
        try (Stream<Path> files = Files.list(empty)) {
            assertEquals(List.of(), files.toList());
        }
    }
}
