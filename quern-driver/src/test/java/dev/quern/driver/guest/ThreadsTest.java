package dev.quern.driver.guest;

import static dev.quern.driver.guest.CHost.assertHolds;

import dev.quern.testing.OpenClDriver;

import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.condition.EnabledOnOs;
import org.junit.jupiter.api.condition.OS;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

import java.nio.file.Path;

/** Calls come from any thread, on any stack. */
@EnabledOnOs(OS.LINUX)
class ThreadsTest {
    @TempDir static Path folder;
    private static CHost host;

    @BeforeAll
    static void compile() {
        host = CHost.compile("threads", folder);
    }

    @ParameterizedTest
    @ValueSource(strings = {"small_stacks", "short_lives", "all_at_once", "coroutine"})
    void anyThreadMayCall(String name) {
        assertHolds(host.tool(name));
    }

    @Test
    void theMainThreadKeepsAllOfALargeStack() {
        String script = "ulimit -s 100000 && exec \"$0\" deep_main_stack";
        assertHolds(OpenClDriver.run("bash", "-c", script, host.program()));
    }
}
