package dev.quern.cli;

import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertTrue;

import dev.quern.testing.Checkout;
import dev.quern.testing.Lavapipe;
import dev.quern.testing.Prerequisites;
import dev.quern.testing.Tool;

import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.condition.EnabledOnOs;
import org.junit.jupiter.api.condition.OS;
import org.junit.jupiter.api.io.TempDir;

import java.nio.file.Path;
import java.util.List;
import java.util.Map;

/** PyOpenCL and silx, from Debian's packages, under {@code quern exec}. */
@EnabledOnOs(OS.LINUX)
class PythonTest {
    /** The one that Debian's packages are for, which need not be the first on the path. */
    private static final String PYTHON = "/usr/bin/python3";

    private static final Path QUERN = Checkout.ROOT.resolve("quern");
    private static final Path SCRIPT =
            Checkout.ROOT.resolve("quern-cli/src/test/resources/dev/quern/cli/arrays.py");

    /**
     * These modules need no data from the network. They are seeded, since a sum that falls on a tie
     * exceeds their bound on any device.
     */
    private static final String[] SILX_SAMPLE = {
        "-c",
        "import numpy, unittest; numpy.random.seed(1); unittest.main(module=None)",
        "silx.opencl.test.test_doubleword",
        "silx.opencl.test.test_kahan",
        "silx.opencl.test.test_stats"
    };

    @TempDir Path folder;

    @BeforeAll
    static void build() {
        if (Tool.of(PYTHON, "-c", "import pyopencl, silx").run().status() != 0)
            throw Prerequisites.missing("PyOpenCL or silx");
        Tool.of(QUERN, "driver", "path").run().output();
    }

    @Test
    void aScriptRunsAndThenRunsFromItsCachedBinaries() {
        assertScriptRunsOn("cpu");
        assertScriptRunsOn("cpu");
    }

    @Test
    void aScriptRunsOnVulkan() {
        assertScriptRunsOn(Lavapipe.device());
    }

    @Test
    void silxPassesItsOwnTests() {
        Tool.Result result = python("cpu", SILX_SAMPLE);
        // With no device they would all be skipped, which follows the OK.
        assertTrue(result.err().endsWith("\nOK\n"), result.err());
    }

    private void assertScriptRunsOn(String device) {
        Tool.Result result = python(device, SCRIPT.toString());
        assertEquals("", result.err());
        assertTrue(result.output().startsWith("Quern " + device.split(":", 2)[0]), result.out());
    }

    private Tool.Result python(String device, String... words) {
        return Tool.of(QUERN, "exec", "--strict", "--device", device, PYTHON, List.of(words))
                .in(folder)
                .environment(Map.of("XDG_CACHE_HOME", folder.toString()))
                .run();
    }
}
