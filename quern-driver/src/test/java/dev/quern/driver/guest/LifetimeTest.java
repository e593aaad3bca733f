package dev.quern.driver.guest;

import static dev.quern.driver.guest.CHost.assertHolds;

import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertTrue;

import dev.quern.testing.Lavapipe;
import dev.quern.testing.Tool;

import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.condition.EnabledOnOs;
import org.junit.jupiter.api.condition.OS;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

import java.nio.file.Path;
import java.util.Map;

/** The host exits and forks when it likes. */
@EnabledOnOs(OS.LINUX)
class LifetimeTest {
    @TempDir static Path folder;
    private static CHost host;

    @BeforeAll
    static void compile() {
        host = CHost.compile("lifetime", folder);
    }

    @ParameterizedTest
    @ValueSource(
            strings = {
                "exit_while_running",
                "exit_and_free_memory_in_use",
                "exit_while_compiling",
                "exit_while_aborting"
            })
    void exitWaitsForNothing(String name) {
        assertEquals(new Tool.Result(42, "flushed\n", ""), host.tool(name).run());
    }

    @Test
    @Lavapipe.Tested
    void exitSurvivesAVulkanDriverThatIsCompiling() {
        var vulkan = Map.of("QUERN_DEVICES", Lavapipe.device().replace(",validate=true", ""));
        // Its destructors may make the compiling thread complain on standard error.
        Tool.Result result = host.tool("exit_while_compiling").environment(vulkan).run();
        assertEquals(42, result.status());
        assertEquals("flushed\n", result.out());
    }

    @Test
    void anExitHandlerMayAbort() {
        assertEquals(128 + 6, host.tool("abort_at_exit").run().status());
    }

    @ParameterizedTest
    @ValueSource(strings = {"calls_at_exit", "first_call_at_exit"})
    void exitHandlersAndDestructorsMayRunKernels(String name) {
        assertEquals(new Tool.Result(0, "handler\ndestructor\n", ""), host.tool(name).run());
    }

    @Test
    void aForkedChildsCallsFailWithOneMessage() {
        Tool.Result result = host.tool("fork_after").run();
        assertEquals("", result.output());
        assertTrue(result.err().matches("quern: .*forked.*\n"), result.err());
    }

    @ParameterizedTest
    @ValueSource(strings = {"fork_before", "fork_and_exec"})
    void otherChildrenHaveADriverOfTheirOwn(String name) {
        assertHolds(host.tool(name));
    }
}
