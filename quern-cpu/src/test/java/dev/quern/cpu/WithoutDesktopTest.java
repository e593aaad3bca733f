package dev.quern.cpu;

import static org.junit.jupiter.api.Assertions.assertEquals;

import dev.quern.Quern;
import dev.quern.cpu.user.Headless;
import dev.quern.runtime.Device;
import dev.quern.testing.Tool;

import org.jspecify.annotations.NullMarked;
import org.junit.jupiter.api.Test;

import java.io.File;
import java.net.URISyntaxException;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;

/** A JVM that lacks {@code java.desktop} runs kernels, and refuses pictures with the remedy. */
class WithoutDesktopTest {
    @Test
    void onTheClassPath() {
        assertRuns("--limit-modules=java.base", "--enable-native-access=ALL-UNNAMED");
    }

    @Test
    void onTheModulePath() throws URISyntaxException {
        var modules = new ArrayList<String>();
        for (Class<?> type : List.of(Quern.class, Device.class, Workers.class, NullMarked.class))
            modules.add(
                    Path.of(type.getProtectionDomain().getCodeSource().getLocation().toURI())
                            .toString());
        assertRuns(
                "--module-path=" + String.join(File.pathSeparator, modules),
                "--limit-modules=dev.quern.cpu",
                "--add-modules=dev.quern.cpu",
                "--enable-native-access=dev.quern.cpu,dev.quern.runtime");
    }

    private static void assertRuns(String... options) {
        String refusal = "pictures need the module java.desktop: add it with --add-modules\n";
        assertEquals(
                new Tool.Result(0, ("5.0\n" + refusal.repeat(3)).repeat(2), ""),
                Tool.of(
                                System.getProperty("java.home") + "/bin/java",
                                "-XX:TieredStopAtLevel=1",
                                List.of(options),
                                "-cp",
                                System.getProperty("java.class.path"),
                                Headless.class.getName())
                        .run());
    }
}
