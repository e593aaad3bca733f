package dev.quern.cli;

import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertFalse;
import static org.junit.jupiter.api.Assertions.assertNotNull;
import static org.junit.jupiter.api.Assertions.assertNull;
import static org.junit.jupiter.api.Assertions.assertTrue;

import static java.util.stream.Collectors.joining;

import dev.quern.runtime.spi.NativeJars;
import dev.quern.testing.Checkout;
import dev.quern.testing.Lavapipe;
import dev.quern.testing.Tool;

import org.junit.jupiter.api.AfterAll;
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
import java.util.stream.Stream;
import java.util.zip.ZipFile;

/**
 * Makes a release, and builds the example projects against its repository, outside the checkout.
 */
@EnabledOnOs(OS.LINUX)
class ReleaseTest {
    private static final String VERSION = "7.8.9";
    private static final String ANSWER = ": [12.0, 24.0, 36.0, 48.0]\n";
    private static final String JAVA = System.getProperty("java.home") + "/bin/java";
    private static final String QUICK_JVM = "-XX:TieredStopAtLevel=1 -XX:+UseSerialGC";

    @TempDir static Path folder;
    private static Path release;
    private static Path repository;
    private static LocalRepository local;

    @BeforeAll
    static void makeRelease() throws IOException {
        release = folder.resolve("my release");
        repository = release.resolve("repository");
        local = LocalRepository.create(folder.resolve("local"));
        tool(Checkout.ROOT.resolve("scripts/release"), VERSION, release).run().output();
    }

    @AfterAll
    static void closeRepository() throws IOException {
        local.close();
    }

    @Test
    void theJarsAndTheArchivesHaveTheVersion() throws IOException {
        for (String platform : List.of("no-llvm", NativeJars.PLATFORM))
            assertTrue(Files.exists(release.resolve(archive(platform))), platform);
        tool("tar", "-xzf", release.resolve(archive("no-llvm"))).run().output();
        Tool quern = tool(folder.resolve("quern-" + VERSION + "/bin/quern"), "--version");
        // With nowhere to put a class cache, nothing is left running in the background.
        quern.environment(Map.of("QUERN_CACHE", "/dev/null"));
        assertEquals("quern " + VERSION + "\n", quern.run().output());

        try (Stream<Path> files = Files.walk(repository)) {
            for (Path pom : files.filter(file -> file.toString().endsWith(".pom")).toList())
                assertFalse(Files.readString(pom).contains("SNAPSHOT"), pom.toString());
        }
        try (var sources = runtimeJar("sources");
                var javadoc = runtimeJar("javadoc")) {
            assertNotNull(sources.getEntry("dev/quern/runtime/Device.java"));
            assertNotNull(javadoc.getEntry("dev.quern.runtime/dev/quern/runtime/Device.html"));
            assertNull(javadoc.getEntry("dev.quern.runtime/dev/quern/runtime/spi/Backend.html"));
        }
    }

    @Test
    void aSnapshotIsNoRelease() {
        Tool.Result refusal = tool(Checkout.ROOT.resolve("scripts/release"), "1.0-SNAPSHOT").run();
        assertEquals(1, refusal.status());
        assertTrue(refusal.err().contains("not '1.0-SNAPSHOT'"), refusal.err());
    }

    @Test
    void mavenMakesAShadedJarAndAModule() throws IOException {
        Path project = copyOf("maven-project");
        Path pom = project.resolve("pom.xml");
        String additions =
                """
                <dependency>
                  <groupId>dev.quern</groupId>
                  <artifactId>quern-natives-windows-x86_64</artifactId>
                  <version>%1$s</version>
                </dependency>
                <dependency>
                  <groupId>dev.quern</groupId>
                  <artifactId>quern-natives-%2$s</artifactId>
                  <version>%1$s</version>
                </dependency>
                </dependencies>
                <repositories><repository><id>quern</id><url>%3$s</url></repository></repositories>
                """
                        .formatted(VERSION, NativeJars.PLATFORM, repository.toUri());
        Files.writeString(pom, Files.readString(pom).replace("</dependencies>", additions));
        String copy = "org.apache.maven.plugins:maven-dependency-plugin:3.8.1:copy-dependencies";
        tool("mvn", "-B", "-q", "package", copy).in(project).run().output();

        Path shaded = project.resolve("target/saxpy-1.0-all.jar");
        assertRunsQuietlyOnEveryDevice("-jar", shaded);
        try (var jar = new ZipFile(shaded.toFile())) {
            assertNotNull(jar.getEntry("windows/x64/org/lwjgl/vma/lwjgl_vma.dll"));
        }
        // As if the manifest were the plugin's default.
        var plain = List.of(JAVA, "-Djdk.util.jar.enableMultiRelease=false", "-cp", shaded);
        Tool.Result unmarked = tool(plain, "example.Saxpy", Lavapipe.device()).run();
        assertEquals("vulkan" + ANSWER, unmarked.output());
        assertFalse(unmarked.err().contains("Exception"), unmarked.err());

        // Every jar is an entry of its own, since LWJGL gives all platforms one module name.
        String modules =
                tool("find", "target/saxpy-1.0.jar", "target/dependency", "-name", "*.jar")
                        .in(project)
                        .run()
                        .output()
                        .lines()
                        .map(jar -> project.resolve(jar).toString())
                        .collect(joining(":"));
        assertRunsQuietlyOnEveryDevice(
                "--enable-native-access=dev.quern.runtime,dev.quern.cpu",
                "--enable-native-access=dev.quern.runtime,dev.quern.vulkan,org.lwjgl,org.lwjgl.vma",
                "--module-path=" + modules,
                "--module=example/example.Saxpy");
    }

    @Test
    void gradleRunsItAndMakesAFatJar() throws IOException {
        Path project = copyOf("gradle-project");
        assertEquals("cpu" + ANSWER, gradle(project, "run", "fatJar", "installDist").output());
        assertRunsQuietlyOnEveryDevice("-jar", project.resolve("build/libs/saxpy-all.jar"));

        // What Gradle gives a project that names no natives.
        Path lib = project.resolve("build/install/saxpy/lib");
        Path cache = emptyCache();
        List<String> devices = List.of("cpu", Lavapipe.device());
        for (String device : devices) saxpy(lib, device, cache).output();
        tool("find", lib, "-name", "*-" + NativeJars.SYSTEM + "*", "-delete").run().output();
        String line =
                "runtimeOnly(\"dev.quern:quern-natives-%s:%s\")"
                        .formatted(NativeJars.PLATFORM, VERSION);
        for (String device : devices) {
            Tool.Result cached = saxpy(lib, device, cache);
            assertEquals(1, cached.status());
            assertTrue(cached.err().contains(line), cached.err());
            assertEquals(cached, saxpy(lib, device, emptyCache()));
        }
    }

    private static Tool.Result saxpy(Path lib, String device, Path cache) {
        return tool(JAVA, "-cp", lib + "/*", "example.Saxpy", device)
                .environment(Map.of("QUERN_CACHE", cache.toString()))
                .run();
    }

    /** Gradle is served what Maven has fetched, so that it needs no network settings of its own. */
    private static Tool.Result gradle(Path project, String... tasks) throws IOException {
        String script =
                """
                allprojects {
                    afterEvaluate {
                        repositories.clear()
                        repositories.maven { url = "%s" }
                        repositories.maven { url = "%s" }
                    }
                }
                """
                        .formatted(repository.toUri(), local.folder().toUri());
        return tool(
                        Checkout.peer("gradle/bin/gradle"),
                        List.of("--quiet", "--offline", "--no-daemon", "--no-watch-fs"),
                        "-Dorg.gradle.jvmargs=" + QUICK_JVM,
                        List.of("--gradle-user-home", folder.resolve("gradle")),
                        List.of("-I", Files.writeString(folder.resolve("init.gradle"), script)),
                        List.of(tasks))
                .in(project)
                .environment(Map.of("QUERN_CACHE", emptyCache().toString()))
                .run();
    }

    private static void assertRunsQuietlyOnEveryDevice(Object... options) throws IOException {
        var cache = Map.of("QUERN_CACHE", emptyCache().toString());
        for (String device : List.of("cpu", "debug", Lavapipe.device())) {
            assertEquals(
                    new Tool.Result(0, device.replaceFirst(":.*", "") + ANSWER, ""),
                    tool(JAVA, List.of(options), device).environment(cache).run());
        }
    }

    /** An example project that names the release, and this platform. */
    private static Path copyOf(String example) throws IOException {
        Path original = Checkout.ROOT.resolve("examples").resolve(example);
        Path project = Files.createDirectory(folder.resolve(example));
        tool("cp", "-R", original.resolve("src"), project).run().output();
        try (Stream<Path> files = Files.list(original)) {
            for (Path file : files.filter(Files::isRegularFile).toList()) {
                Files.writeString(
                        project.resolve(file.getFileName()),
                        Files.readString(file)
                                .replaceAll("[0-9.]+-SNAPSHOT", VERSION)
                                .replace("linux-x86_64", NativeJars.PLATFORM));
            }
        }
        return project;
    }

    private static String archive(String platform) {
        return "quern-%s-%s.tar.gz".formatted(VERSION, platform);
    }

    private static ZipFile runtimeJar(String classifier) throws IOException {
        String name =
                "dev/quern/quern-runtime/%1$s/quern-runtime-%1$s-%2$s.jar"
                        .formatted(VERSION, classifier);
        return new ZipFile(repository.resolve(name).toFile());
    }

    private static Path emptyCache() throws IOException {
        return Files.createTempDirectory(folder, "cache");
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
                                QUICK_JVM + " " + local.option()));
    }
}
