package dev.quern.driver.guest;

import static dev.quern.driver.guest.CHost.assertHolds;

import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertTrue;

import dev.quern.testing.OpenClDriver;
import dev.quern.testing.Tool;

import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.condition.EnabledOnOs;
import org.junit.jupiter.api.condition.OS;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

import java.io.IOException;
import java.io.InputStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;

/** The loader's contract, a JVM that cannot start, and the host's other libraries. */
@EnabledOnOs(OS.LINUX)
class LoadingTest {
    @TempDir static Path folder;
    private static CHost host;

    @BeforeAll
    static void compile() {
        host = CHost.compile("loading", folder);
    }

    private static final String LIBRARY = "libquern-opencl.so";

    /** With two platforms, ocl-icd counts their devices to put them in order. */
    @Test
    void listingPlatformsStartsNoJvmYetCountsAreTrue(@TempDir Path vendors) throws IOException {
        for (String name : List.of("one", "two")) {
            Path copy = copyDriver(vendors.resolve(name));
            Files.copy(copy.resolve("quern.icd"), vendors.resolve(name + ".icd"));
        }
        var settings =
                Map.of(
                        "OCL_ICD_VENDORS",
                        vendors.toString(),
                        "QUERN_DEVICES",
                        "debug;debug",
                        "QUERN_AS_GPU",
                        "1");
        assertEquals(
                new Tool.Result(0, "Quern\nQuern\n2\n0\n2\n", ""),
                host.tool("listing").environment(settings).run());
    }

    @ParameterizedTest
    @ValueSource(strings = {"extensions", "second_version"})
    void functionsAreFoundByName(String name) {
        assertHolds(
                host.tool(name)
                        .environment(
                                Map.of(
                                        "DRIVER",
                                        OpenClDriver.folder().resolve(LIBRARY).toString())));
    }

    /** The JVM returns from the first mistake, and would end the process after the second. */
    @ParameterizedTest
    @CsvSource({
        "-XX:+NoSuchOption, NoSuchOption",
        "-Xmx1k, heap",
        "-Djava.class.path=none, dev.quern"
    })
    void aJvmThatCannotStartMeansNoDevices(String option, String why) {
        assertOneLine(
                why, host.tool("no_devices").environment(Map.of("QUERN_JAVA_OPTIONS", option)));
    }

    @Test
    void soDoesAMissingJava(@TempDir Path vendors) throws IOException {
        Path copy = copyDriver(vendors.resolve("copy"));
        Tool tool = host.tool("no_devices").environment(Map.of("OCL_ICD_VENDORS", copy.toString()));
        Files.writeString(copy.resolve("jvm.options"), "/gone/libjvm.so\n.\n");
        assertOneLine("/gone/libjvm.so", tool);
        Files.delete(copy.resolve("jvm.options"));
        assertOneLine("jvm.options", tool);
    }

    @Test
    void aLibrarysConstructorIsRefusedRatherThanLeftWaiting() {
        Path source = CHost.SOURCES.resolve("loading.c");
        Path plugin =
                OpenClDriver.compile(
                        source, folder.resolve("plugin.so"), "-shared", "-fPIC", "-DPLUGIN");
        assertOneLine(
                "dlopen", host.tool("plugin").environment(Map.of("PLUGIN", plugin.toString())));
    }

    /** The hardest LLVM to share a process with is the very release that Quern has. */
    @Test
    void theHostMayHaveItsOwnLlvm() throws IOException {
        String machine = System.getProperty("os.arch").equals("amd64") ? "x86_64" : "arm64";
        Path llvm = folder.resolve("libLLVM.so");
        try (InputStream in =
                ClassLoader.getSystemResourceAsStream(
                        "org/bytedeco/llvm/linux-" + machine + "/libLLVM.so")) {
            Files.copy(in, llvm);
        }
        for (String name : List.of("llvm_before", "llvm_after"))
            assertHolds(host.tool(name).environment(Map.of("LLVM", llvm.toString())));
    }

    private static void assertOneLine(String part, Tool tool) {
        Tool.Result result = tool.run();
        assertEquals("", result.output());
        assertTrue(
                result.err().matches("quern: no OpenCL devices.*\\Q" + part + "\\E.*\n"),
                result.err());
    }

    private static Path copyDriver(Path copy) throws IOException {
        Files.createDirectory(copy);
        for (String name : List.of(LIBRARY, "jvm.options"))
            Files.copy(OpenClDriver.folder().resolve(name), copy.resolve(name));
        Files.writeString(copy.resolve("quern.icd"), copy.resolve(LIBRARY) + "\n");
        return copy;
    }
}
