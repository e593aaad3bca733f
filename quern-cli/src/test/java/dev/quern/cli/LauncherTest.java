package dev.quern.cli;

import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertTrue;

import dev.quern.testing.Checkout;

import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.condition.DisabledOnOs;
import org.junit.jupiter.api.condition.OS;
import org.junit.jupiter.api.io.TempDir;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardCopyOption;
import java.nio.file.StandardOpenOption;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.Stream;

/** Runs {@code ./quern} in a copy of the checkout that has never been built. */
@DisabledOnOs(OS.WINDOWS)
class LauncherTest {
    @TempDir Path folder;

    private record Started(Process process, Path out, Path err) {
        Invocation finish() throws IOException, InterruptedException {
            return new Invocation(process.waitFor(), Files.readString(out), Files.readString(err));
        }
    }

    @Test
    void buildsWhenNeededAndRunsFromAnywhere() throws Exception {
        Path checkout = copyCheckout(folder.resolve("my checkout"));
        Files.createDirectory(folder.resolve("bin"));
        Path link =
                Files.createSymbolicLink(
                        folder.resolve("bin/quern"), Path.of("../my checkout/quern"));
        Files.copy(checkout.resolve("examples/saxpy.cl"), folder.resolve("a b.cl"));
        String[] saxpy = {"run", "a b.cl", "a=2", "x=[1, 2]", "y=[10, 20]", "--print", "y"};

        for (Started first : List.of(start(link, saxpy), start(link, saxpy))) {
            assertEquals("y = [12.0, 24.0]", first.finish().output());
        }
        assertEquals(new Invocation(0, "y = [12.0, 24.0]\n", ""), start(link, saxpy).finish());
        start(link, "rnu").finish().assertFails(Exit.USAGE, "did you mean 'run'?");

        Path source = checkout.resolve("quern-compiler/src/main/java/dev/quern/package-info.java");
        Files.writeString(source, "not Java", StandardOpenOption.APPEND);
        Invocation broken = start(link, saxpy).finish();
        broken.assertFails(Exit.FAULT, "package-info.java", "the build failed");
        assertTrue(broken.out().isEmpty(), broken.out());
    }

    private Started start(Path launcher, String... args) throws IOException {
        var command = new ArrayList<>(List.of(launcher.toString()));
        command.addAll(List.of(args));
        Path out = Files.createTempFile(folder, "out", "");
        Path err = Files.createTempFile(folder, "err", "");
        var builder = new ProcessBuilder(command).directory(folder.toFile());
        builder.environment().keySet().removeAll(List.of("JAVA_TOOL_OPTIONS", "JDK_JAVA_OPTIONS"));
        return new Started(
                builder.redirectOutput(out.toFile()).redirectError(err.toFile()).start(), out, err);
    }

    private static Path copyCheckout(Path target) throws IOException {
        var parts = new ArrayList<>(List.of("quern", "pom.xml", ".mvn", "scripts", "examples"));
        try (Stream<Path> entries = Files.list(Checkout.ROOT)) {
            for (Path module :
                    entries.filter(path -> Files.exists(path.resolve("pom.xml"))).toList()) {
                parts.add(module.getFileName() + "/pom.xml");
                parts.add(module.getFileName() + "/src/main");
            }
        }
        for (String part : parts) {
            try (Stream<Path> tree = Files.walk(Checkout.ROOT.resolve(part))) {
                for (Path file : tree.filter(Files::isRegularFile).toList()) {
                    Path copy = target.resolve(Checkout.ROOT.relativize(file));
                    Files.createDirectories(copy.getParent());
                    Files.copy(file, copy, StandardCopyOption.COPY_ATTRIBUTES);
                }
            }
        }
        return target;
    }
}
