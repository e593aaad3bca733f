package dev.quern.vulkan;

import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertFalse;
import static org.junit.jupiter.api.Assertions.assertThrows;
import static org.junit.jupiter.api.Assertions.assertTrue;

import dev.quern.options.Features;
import dev.quern.runtime.ArgumentException;
import dev.quern.runtime.Device;
import dev.quern.runtime.DeviceException;
import dev.quern.runtime.DeviceInfo;
import dev.quern.testing.Lavapipe;
import dev.quern.testing.Tool;

import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

import java.nio.file.Path;
import java.util.Map;

@Lavapipe.Tested
class OpeningTest {
    private static void assertFails(Class<? extends Exception> type, String name, String phrase) {
        String message = assertThrows(type, () -> Device.open(name)).getMessage();
        assertTrue(message.contains(phrase), message);
    }

    @Test
    void wrongOptionsAreExplained() {
        assertFails(DeviceException.class, Lavapipe.device("gpu=no such card"), "llvmpipe");
        assertFails(ArgumentException.class, Lavapipe.device("images=fast"), "vulkan or software");
        assertFails(ArgumentException.class, Lavapipe.device("flags=-DX"), "'-DX' is none of");
        assertFails(ArgumentException.class, Lavapipe.device("flags=-arch=arm"), "spir64");
        assertFails(ArgumentException.class, Lavapipe.device("threads=2"), "unknown option");
    }

    @Test
    void optionsTakeFeaturesAway() {
        try (Device device =
                Device.open(Lavapipe.device("double=false", "flags=-arch=spir -fp16=0"))) {
            Features features = device.info().features();
            assertEquals(32, features.pointerBits());
            assertFalse(features.hasDouble() || features.hasHalf());
        }
    }

    /** Prints why the device is unavailable. */
    public static void main(String[] args) {
        for (DeviceInfo info : Device.list()) {
            if (info.name().equals("vulkan")) System.out.print(info.problem());
        }
    }

    @Test
    void withoutADriverTheDeviceSaysSo(@TempDir Path folder) {
        var _ = Lavapipe.device();
        String none = folder.resolve("none.json").toString();
        Tool java =
                Tool.of(
                        ProcessHandle.current().info().command().orElseThrow(),
                        "--enable-native-access=ALL-UNNAMED",
                        "-cp",
                        System.getProperty("java.class.path"),
                        OpeningTest.class.getName());
        String problem =
                java.environment(Map.of("VK_ICD_FILENAMES", none, "VK_DRIVER_FILES", none))
                        .run()
                        .output();
        assertTrue(problem.contains("no Vulkan driver"), problem);
    }
}
