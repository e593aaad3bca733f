package dev.quern.driver.guest;

import static dev.quern.driver.guest.CHost.assertHolds;

import static org.junit.jupiter.api.Assertions.assertEquals;

import dev.quern.testing.OpenClDriver;
import dev.quern.testing.Tool;

import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.condition.EnabledOnOs;
import org.junit.jupiter.api.condition.OS;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;

/** The host's signals are its own, though the JVM lives by faults. */
@EnabledOnOs(OS.LINUX)
class SignalsTest {
    @TempDir static Path folder;
    private static CHost host;

    @BeforeAll
    static void compile() {
        host = CHost.compile("signals", folder);
    }

    private static final int SEGMENTATION_FAULT = 128 + 11;

    /** The JVM then makes a thread that runs a kernel fault hundreds of times a second. */
    private static final Map<String, String> BUSY_JVM =
            Map.of(
                    "QUERN_DEVICES",
                    "debug",
                    "QUERN_JAVA_OPTIONS",
                    "-XX:+SafepointALot -XX:GuaranteedSafepointInterval=5");

    private static final String FAULTHANDLER =
            """
            import ctypes, faulthandler
            cl, platform = ctypes.CDLL("libOpenCL.so.1"), ctypes.c_void_p()
            cl.clGetPlatformIDs(1, ctypes.byref(platform), None)
            def count():
                n = ctypes.c_uint()
                assert cl.clGetDeviceIDs(platform, ctypes.c_ulong(1), 0, None, ctypes.byref(n)) == 0
            count()
            faulthandler.enable()
            for _ in range(50000): count()
            print("alive", flush=True)
            ctypes.string_at(0)
            """;

    @ParameterizedTest
    @ValueSource(strings = {"handlers_before", "handlers_after", "masks"})
    void theHostSeesOnlyItsOwnFaults(String name) {
        assertHolds(host.tool(name).environment(BUSY_JVM));
    }

    @ParameterizedTest
    @ValueSource(strings = {"other_actions", "waited_for", "own_overflow"})
    void otherSignalsWorkAsBefore(String name) {
        assertHolds(host.tool(name));
    }

    @Test
    void aCrashEndsTheHostAsItWouldHave() throws IOException {
        assertEquals(new Tool.Result(SEGMENTATION_FAULT, "", ""), host.tool("no_handler").run());
        assertEquals(
                new Tool.Result(SEGMENTATION_FAULT, "reported\n", ""),
                host.tool("chaining_handler").run());
        try (Stream<Path> files = Files.list(folder)) {
            assertEquals(
                    List.of(), files.filter(file -> file.toString().contains("hs_err")).toList());
        }
    }

    @Test
    void pythonsFaultHandlerReportsOnlyARealFault() {
        Tool.Result crash =
                OpenClDriver.run("/usr/bin/python3", "-c", FAULTHANDLER)
                        .in(folder)
                        .environment(BUSY_JVM)
                        .run();
        assertEquals("alive\n", crash.out(), crash.err());
        assertEquals(SEGMENTATION_FAULT, crash.status());
        assertEquals(
                1,
                crash.err().lines().filter(line -> line.startsWith("Fatal")).count(),
                crash.err());
    }
}
