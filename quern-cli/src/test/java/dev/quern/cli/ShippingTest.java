package dev.quern.cli;

import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertTrue;

import dev.quern.cli.testfile.TestSuite;
import dev.quern.testing.Checkout;
import dev.quern.testing.Lavapipe;
import dev.quern.testing.Tool;

import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.MethodOrderer;
import org.junit.jupiter.api.Order;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.TestMethodOrder;
import org.junit.jupiter.api.condition.EnabledOnOs;
import org.junit.jupiter.api.condition.OS;
import org.junit.jupiter.api.io.TempDir;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardCopyOption;
import java.nio.file.StandardOpenOption;
import java.nio.file.attribute.FileTime;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.concurrent.CompletableFuture;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/**
 * Does what a new user does with a fresh checkout. The tests share one, in order, since building it
 * is slow.
 */
@EnabledOnOs(OS.LINUX)
@TestMethodOrder(MethodOrderer.OrderAnnotation.class)
class ShippingTest {
    private static final List<String> SAXPY =
            List.of("run", "a é.cl", "a=2", "x=[1, 2]", "y=[10, 20]", "--print", "y");
    private static final Tool.Result QUIET_SAXPY = new Tool.Result(0, "y = [12.0, 24.0]\n", "");

    private static final Tool.Result QUIET_SUM = new Tool.Result(0, "cpu 64\n", "");

    /** Quern has a TIFF library of its own, and the application's reader is still the JDK's. */
    private static final String TIFFS =
            """
            import dev.quern.abi.*;
            import dev.quern.runtime.Device;
            void main() throws IOException {
                try (Device device = Device.open("debug")) {
                    Path file = Path.of("floats.tif");
                    device.image(ImageDescriptor.of(ImageShape.IMAGE2D, ImageFormat.R_FLOAT, 3, 2)).save(file);
                    var reader = javax.imageio.ImageIO.getImageReadersByFormatName("tiff").next();
                    IO.println(device.image(file).width() + " " + reader.getClass().getModule().getName());
                }
            }
            """;

    /** All that an archive's scripts run. */
    private static final List<String> BASIC_TOOLS =
            List.of(
                    "bash chmod cksum cp find ls mkdir mktemp mv readlink rm sync touch"
                            .split(" ", -1));

    @TempDir static Path folder;
    private static Path checkout;
    private static Path launcher;
    private static Path sum;

    @BeforeAll
    static void copyCheckout() throws IOException {
        checkout = folder.resolve("my checkout");
        var parts =
                new ArrayList<>(
                        List.of(
                                "quern",
                                "pom.xml",
                                ".mvn",
                                "scripts",
                                "examples",
                                "docs",
                                "tests",
                                "LICENSE"));
        for (Path module : Checkout.modules()) {
            Path name = Checkout.ROOT.relativize(module);
            parts.add(name + "/pom.xml");
            if (Files.exists(module.resolve("src"))) parts.add(name + "/src");
        }
        for (String part : parts) {
            try (Stream<Path> tree = Files.walk(Checkout.ROOT.resolve(part))) {
                for (Path file : tree.filter(Files::isRegularFile).toList()) {
                    Path copy = checkout.resolve(Checkout.ROOT.relativize(file));
                    Files.createDirectories(copy.getParent());
                    Files.copy(file, copy, StandardCopyOption.COPY_ATTRIBUTES);
                }
            }
        }
        Files.copy(checkout.resolve("examples/saxpy.cl"), folder.resolve(SAXPY.get(1)));
        launcher = link("quern", checkout.resolve("quern"));
        sum = ExecTest.compileProgram(folder);
        Path path = Files.createDirectory(folder.resolve("path"));
        for (String name : BASIC_TOOLS) {
            String program = Tool.of("which", name).run().output().strip();
            Files.copy(Path.of(program), path.resolve(name), StandardCopyOption.COPY_ATTRIBUTES);
        }
    }

    @Test
    @Order(1)
    void theLauncherBuildsOnceAndRunsFromAnywhere() throws IOException {
        var rival = CompletableFuture.supplyAsync(() -> tool(launcher, SAXPY).run());
        assertEquals(QUIET_SAXPY.out(), tool(launcher, SAXPY).run().output());
        assertEquals(QUIET_SAXPY.out(), rival.join().output());
        assertEquals(QUIET_SAXPY, tool(launcher, SAXPY).run());
        assertEquals(Exit.USAGE, tool(launcher, "rnu").run().status());
        assertStartsFromItsCache(tool(launcher, SAXPY));

        Tool.Result noCompiler =
                tool(launcher, "exec", sum).environment(Map.of("CC", "no-cc")).run();
        assertEquals(Exit.FAULT, noCompiler.status());
        assertTrue(noCompiler.err().contains("needs a C compiler"), noCompiler.err());
        assertEquals(QUIET_SUM, tool(launcher, "exec", sum).run());

        Files.setLastModifiedTime(checkout.resolve("pom.xml"), FileTime.fromMillis(0));
        assertEquals(QUIET_SAXPY, tool(launcher, SAXPY).run(), "a touch is no change");
    }

    @Test
    @Order(2)
    void bothArchivesRunOutsideTheCheckout() throws IOException {
        List<String> archives =
                tool(checkout.resolve("scripts/package"), "dist").run().output().lines().toList();
        assertTrue(Files.size(folder.resolve(archives.getFirst())) < 50_000_000);

        Path small = unpack(archives.getFirst(), "small one");
        // With nowhere to put a class cache, nothing is left running in the background.
        var homeless = Map.of("QUERN_CACHE", "/dev/null");
        assertEquals(QUIET_SAXPY, bare(small, SAXPY, "--device=debug").environment(homeless).run());
        Tool.Result refusal = bare(small, SAXPY).environment(homeless).run();
        assertEquals(Exit.FAULT, refusal.status());
        assertTrue(
                refusal.err().contains("LLVM") && refusal.err().contains("--device"),
                refusal.err());

        Path full = unpack(archives.getLast(), "full one");
        bare(full, "--prepare").run().output();
        assertEquals(QUIET_SAXPY, bare(full, SAXPY).run());
        assertStartsFromItsCache(bare(full, SAXPY));
        assertEquals(QUIET_SUM, bare(full, "exec", sum).run());
        assertEquals(QUIET_SUM, sumWith(bare(full, "driver", "path").run().output().strip()));

        Path clspv = link("clspv", small.toRealPath().resolveSibling("quern-clspv"));
        bare(clspv, SAXPY.get(1), "-o", "saxpy.spv").environment(homeless).run().output();
        tool("spirv-val", "saxpy.spv").run().output();
        assertRunsAsModules(folder.resolve("full one/lib"));

        Path licences = folder.resolve("small one/licenses");
        assertTrue(
                Files.readString(licences.resolve("BSD-3-Clause.txt"))
                        .contains("\n\n2. Redistributions in binary form"));
        assertTrue(Files.readString(licences.resolve("MIT.txt")).contains("\"AS IS\""));
        assertTrue(Files.readString(licences.resolve("LLVM-exception.txt")).contains("GPLv2"));
        assertTrue(
                Files.readString(folder.resolve("small one/runtime/release")).contains("jdk.jfr"));
        assertTrue(Files.exists(folder.resolve("small one/runtime/legal/java.desktop/LICENSE")));
    }

    @Test
    @Order(3)
    void theSmallArchiveTestsADeviceOnItsOwnJava() throws IOException {
        Path home = folder.resolve("small one").toRealPath();
        Path tests = home.resolve("tests");
        assertEquals(countFiles(Checkout.ROOT.resolve("tests")), countFiles(tests));
        // Other tests run every file on this driver, so a few will do.
        for (Path topic : list(tests)) {
            if (!topic.endsWith("images") && !topic.endsWith("llvm"))
                tool("rm", "-r", topic).run().output();
        }
        var settings =
                Map.of(
                        "QUERN_CACHE",
                        "/dev/null",
                        "QUERN_JAVA_OPTIONS",
                        "-XshowSettings:properties");
        Tool.Result check =
                bare(
                                home.resolve("bin/quern"),
                                "devices",
                                "--check",
                                Lavapipe.device(),
                                "--seconds=500")
                        .environment(settings)
                        .run();
        String report = check.output();
        assertTrue(check.err().contains("java.home = " + home.resolve("runtime")), check.err());
        assertTrue(report.contains("Mesa") && report.contains("target features"), report);
        assertTrue(
                report.contains("\n  " + countFiles(tests) + " passed, 0 failed, 0 skipped\n"),
                report);
        assertTrue(report.contains("PASS float sin") && report.contains("GFLOP/s"), report);
    }

    @Test
    @Order(4)
    void aDriverInstalledFromAnArchiveNeedsNoOtherJava() throws IOException {
        Path prefix = folder.resolve("bare system");
        Path home = folder.resolve("full one");
        bare(home.resolve("bin/quern"), "driver", "install", "--prefix", prefix).run().output();
        Files.move(home, folder.resolve("full one, gone"));

        Path installed = list(prefix.resolve("opt/quern")).getFirst().toRealPath();
        String libjvm = Files.readAllLines(installed.resolve("jvm.options")).getFirst();
        assertTrue(libjvm.startsWith(installed.toString()), libjvm);
        assertEquals(QUIET_SUM, sumWith(prefix + "/etc/OpenCL/vendors"));
    }

    @Test
    @Order(5)
    void mavenPicksTheNativesOfWhatWasInstalled() throws IOException {
        Path project =
                Files.move(checkout.resolve("examples/maven-project"), folder.resolve("mine"));
        try (var repository = LocalRepository.create(folder.resolve("repository"))) {
            String modules = "quern-cpu,quern-vulkan,quern-bindings";
            var maven = List.of("mvn", "-B", "-q", repository.option());
            tool(maven, "install", "-Dmaven.test.skip", "-pl", modules, "-am")
                    .in(checkout)
                    .run()
                    .output();
            String out = tool(maven, "compile", "exec:exec").in(project).run().output();
            assertTrue(out.contains("cpu: [12.0, 24.0, 36.0, 48.0]"), out);
        }
    }

    @Test
    @Order(6)
    void anInstalledDriverNeedsNoCheckout() throws IOException {
        Path prefix = folder.resolve("my system");
        String vendors = prefix + "/etc/OpenCL/vendors";
        assertEquals("", tool(launcher, "driver", "install", "--prefix", prefix).run().err());
        Path away = Files.move(checkout, folder.resolve("away"));
        Tool.Result installed = sumWith(vendors);
        Files.move(away, checkout);
        assertEquals(QUIET_SUM, installed);

        tool(launcher, "driver", "uninstall", "--prefix", prefix).run().output();
        try (Stream<Path> left = Files.walk(prefix)) {
            assertEquals(List.of(), left.filter(Files::isRegularFile).toList());
        }
    }

    @Test
    @Order(7)
    void theLauncherNoticesAChangeThatKeepsTheDate() throws IOException {
        // The next build deletes old ones, but for the one that this folder belongs to.
        String driver = tool(launcher, "driver", "path").run().output().strip();
        for (Path build : list(checkout.resolve(".cache/build")))
            Files.setLastModifiedTime(build, FileTime.fromMillis(0));

        Path source = checkout.resolve("quern-compiler/src/main/java/dev/quern/package-info.java");
        FileTime date = Files.getLastModifiedTime(source);
        Files.writeString(source, "not Java", StandardOpenOption.APPEND);
        Files.setLastModifiedTime(source, date);
        Tool.Result broken = tool(launcher, SAXPY).run();
        assertEquals(Exit.FAULT, broken.status());
        assertEquals("", broken.out());
        assertTrue(broken.err().contains("package-info.java"), broken.err());
        assertEquals(QUIET_SUM, sumWith(driver));
    }

    private static Tool.Result sumWith(String vendors) {
        return tool(sum).environment(Map.of("OCL_ICD_VENDORS", vendors)).run();
    }

    private static void assertRunsAsModules(Path lib) throws IOException {
        String modules = jars(lib, "(quern-(compiler|runtime|cpu)|jspecify)-.*");
        var java =
                List.of(
                        System.getProperty("java.home") + "/bin/java",
                        "-p",
                        modules,
                        "-cp",
                        jars(lib, "llvm-.*"),
                        "--add-modules=dev.quern.cpu",
                        "--enable-native-access=dev.quern.cpu,dev.quern.runtime");
        Tool.Result drawing = tool(java, checkout.resolve("examples/Mandelbrot.java")).run();
        assertTrue(drawing.output().contains("@".repeat(48)), drawing.out());
        assertEquals("", drawing.err());
        Path tiffs = Files.writeString(lib.resolve("Tiffs.java"), TIFFS);
        assertEquals(new Tool.Result(0, "3 java.desktop\n", ""), tool(java, tiffs).run());
        Path spy =
                Files.writeString(
                        lib.resolve("Spy.java"), "dev.quern.ir.Inst inst; void main() {}");
        String refusal = tool(java, spy).run().err();
        assertTrue(refusal.contains("dev.quern.ir is not visible"), refusal);
    }

    private static String jars(Path lib, String pattern) throws IOException {
        return list(lib).stream()
                .filter(jar -> jar.getFileName().toString().matches(pattern))
                .map(Path::toString)
                .collect(Collectors.joining(":"));
    }

    private static int countFiles(Path tests) throws IOException {
        return TestSuite.find(List.of(tests)).files().size();
    }

    private static void assertStartsFromItsCache(Tool saxpy) {
        var logging = Map.of("QUERN_JAVA_OPTIONS", "-Xlog:class+load");
        String log = saxpy.environment(logging).run().output();
        assertTrue(log.contains("dev.quern.cli.RunCommand source: shared objects file"));
    }

    /** Gives a link to the archive's launcher. */
    private static Path unpack(String archive, String name) throws IOException {
        Path home = Files.createDirectory(folder.resolve(name));
        tool("tar", "-xzf", archive, "--strip-components=1", "-C", home).run().output();
        return link(name, home.resolve("bin/quern"));
    }

    private static Path link(String name, Path target) throws IOException {
        Path bin = Files.createDirectories(folder.resolve("bin"));
        return Files.createSymbolicLink(bin.resolve(name), bin.relativize(target));
    }

    /** As on a machine with no JDK, Maven or C compiler. */
    private static Tool bare(Object... words) {
        var line =
                new ArrayList<Object>(
                        List.of("env", "-u", "JAVA_HOME", "PATH=" + folder.resolve("path")));
        line.addAll(List.of(words));
        return tool(line.toArray());
    }

    private static Tool tool(Object... words) {
        return Tool.of(words)
                .in(folder)
                .environment(
                        Map.of(
                                "JAVA_HOME",
                                System.getProperty("java.home"),
                                "QUERN_CACHE",
                                folder.resolve("cache").toString(),
                                "MAVEN_OPTS",
                                "-XX:TieredStopAtLevel=1 -XX:+UseSerialGC",
                                "LC_ALL",
                                "C"));
    }

    private static List<Path> list(Path directory) throws IOException {
        try (Stream<Path> entries = Files.list(directory)) {
            return entries.toList();
        }
    }
}
