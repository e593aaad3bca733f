package dev.quern.devices.api;

import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertTrue;

import dev.quern.devices.Fixtures;
import dev.quern.devices.OnEveryDevice;
import dev.quern.runtime.Buffer;
import dev.quern.runtime.Device;
import dev.quern.runtime.Kernel;
import dev.quern.runtime.Range;
import dev.quern.testing.Tool;

import org.junit.jupiter.api.condition.DisabledOnOs;
import org.junit.jupiter.api.condition.OS;

import java.util.concurrent.TimeUnit;

@DisabledOnOs({OS.WINDOWS, OS.MAC})
class CtrlCTest {
    private static final int KILLED_BY_SIGINT = 130;

    /** Launches an endless kernel on a device, and prints a line once it is running. */
    public static final class Endless {
        private Endless() {}

        public static void main(String[] args) throws InterruptedException {
            Device device = Device.open(args[0]);
            Kernel kernel =
                    Fixtures.kernel(
                            device, "kernel void k(volatile global int *p) { for (;;) *p = 1; }");
            Buffer flag = device.allocate(4);
            Thread.ofPlatform().start(() -> kernel.run(Range.of(4096), flag));
            while (flag.toIntArray()[0] == 0) Thread.sleep(5);
            System.out.println("running");
        }
    }

    @OnEveryDevice(notOnVulkan = "the host sees nothing of a dispatch until it ends")
    void anEndlessKernelDoesNotKeepTheProcessAlive(String device) throws Exception {
        String java = ProcessHandle.current().info().command().orElseThrow();
        // A process started in the background inherits an ignored SIGINT.
        Process child =
                new ProcessBuilder(
                                "env",
                                "--default-signal=INT",
                                java,
                                "--enable-native-access=ALL-UNNAMED",
                                "-cp",
                                System.getProperty("java.class.path"),
                                Endless.class.getName(),
                                device)
                        .redirectErrorStream(true)
                        .start();
        try {
            assertTrue(child.inputReader().lines().anyMatch("running"::equals));
            Tool.of("sh", "-c", "kill -INT " + child.pid()).run().output();
            assertTrue(child.waitFor(1, TimeUnit.MINUTES));
            assertEquals(KILLED_BY_SIGINT, child.exitValue());
        } finally {
            child.destroyForcibly();
        }
    }
}
