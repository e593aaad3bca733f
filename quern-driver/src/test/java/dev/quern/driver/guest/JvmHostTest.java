package dev.quern.driver.guest;

import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertTrue;
import static org.junit.jupiter.api.Assumptions.assumeTrue;

import dev.quern.testing.Lavapipe;
import dev.quern.testing.OpenClDriver;
import dev.quern.testing.Prerequisites;
import dev.quern.testing.Tool;

import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.condition.EnabledOnOs;
import org.junit.jupiter.api.condition.OS;
import org.junit.jupiter.api.io.TempDir;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/** Java programs, which have only their own binding on the class path. */
@EnabledOnOs(OS.LINUX)
class JvmHostTest {
    @TempDir static Path folder;

    private static final Tool.Result DOUBLED = new Tool.Result(0, "[2, 4, 6]\n", "");
    private static final String HOME = System.getProperty("java.home");

    @BeforeAll
    static void compile() {
        List<Path> sources =
                Stream.of("Jocl", "Aparapi", "Lwjgl")
                        .map(name -> CHost.SOURCES.resolve(name + "Host.java"))
                        .toList();
        String jars = System.getProperty("java.class.path");
        Tool.of(
                        HOME + "/bin/javac",
                        "--release=11",
                        "-proc:none",
                        "-cp",
                        jars,
                        "-d",
                        folder,
                        sources)
                .run()
                .output();
    }

    @Test
    void joclRuns() {
        assertEquals(DOUBLED, java(HOME, "JoclHost", "jocl").run());
    }

    @Test
    void aparapiRuns() {
        assumeTrue(System.getProperty("os.arch").equals("amd64"), "Aparapi has no Arm library");
        assertEquals(DOUBLED.out(), java(HOME, "AparapiHost", "aparapi|bcel").run().output());
    }

    @Test
    void lwjglRuns() {
        assertEquals(DOUBLED, java(HOME, "LwjglHost", "lwjgl").run());
    }

    @Test
    @Lavapipe.Tested
    void theHostsLwjglAndQuernsKeepApart() {
        assertEquals(
                DOUBLED,
                java(HOME, "LwjglHost", "lwjgl")
                        .environment(Map.of("QUERN_DEVICES", Lavapipe.device()))
                        .run());
    }

    @Test
    void aCollectorThatCannotPinArraysGetsAWarning() {
        var serial = Map.of("_JAVA_OPTIONS", "-XX:-UseG1GC -XX:+UseSerialGC -Xmn200m");
        Tool.Result result = java(HOME, "JoclHost", "jocl").environment(serial).run();
        assertEquals(DOUBLED.out(), result.output());
        assertTrue(result.err().contains("start it with -XX:+UseG1GC"), result.err());
    }

    @Test
    void anOlderJavaGetsNoDevicesAndIsToldWhy() throws IOException {
        Path old;
        try (Stream<Path> homes = Files.list(Path.of("/usr/lib/jvm"))) {
            old =
                    homes.filter(home -> home.toString().contains("java-17-"))
                            .findAny()
                            .orElseThrow(() -> Prerequisites.missing("Java 17"));
        }
        String why =
                "quern: no OpenCL devices: Quern needs Java 25 or later, and this program runs on Java 17\n";
        assertEquals(
                new Tool.Result(0, "no devices\n", why),
                java(old.toString(), "JoclHost", "jocl").run());
    }

    private static Tool java(String home, String main, String jarNames) {
        String classPath =
                Stream.of(System.getProperty("java.class.path").split(":", -1))
                        .filter(jar -> jar.matches(".*/(" + jarNames + ")[^/]*\\.jar"))
                        .collect(Collectors.joining(":", folder + ":", ""));
        return OpenClDriver.run(
                        home + "/bin/java",
                        "--enable-native-access=ALL-UNNAMED",
                        "-XX:+UseG1GC",
                        "-XX:+IgnoreUnrecognizedVMOptions",
                        "--sun-misc-unsafe-memory-access=allow",
                        "-Djava.io.tmpdir=" + folder,
                        "-cp",
                        classPath,
                        main)
                .in(folder);
    }
}
