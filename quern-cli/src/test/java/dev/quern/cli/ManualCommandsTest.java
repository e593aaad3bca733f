package dev.quern.cli;

import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertTrue;

import dev.quern.testing.Checkout;
import dev.quern.testing.Tool;

import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.MethodSource;

import java.awt.image.BufferedImage;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.regex.Pattern;
import java.util.stream.Stream;

import javax.imageio.ImageIO;

/**
 * The manual's commands run in a shell, page by page. One prints what the page shows after it, or
 * else succeeds. The reader's own files that the pages name are in the resource folder {@code
 * manual}.
 */
class ManualCommandsTest {
    /** Scripts and Maven take minutes, and have tests of their own. */
    private static final Pattern RUNS =
            Pattern.compile("(\\./quern|quern|clang-19|ocloc) .*", Pattern.DOTALL);

    private static final String LAUNCHER =
            """
            #!/bin/sh
            [ "$1" != exec ] || exec "$CHECKOUT/quern" "$@"
            exec "$JAVA" -XX:+UseSerialGC -XX:TieredStopAtLevel=1 --enable-native-access=ALL-UNNAMED \\
                -Djava.awt.headless=true dev.quern.cli.Main "$@"
            """;

    private record Command(String line, List<String> shown) {}

    @TempDir Path folder;

    @BeforeEach
    void layOutTheReadersFolder() throws IOException {
        Path files = Checkout.ROOT.resolve("quern-cli/src/test/resources/dev/quern/cli/manual");
        try (Stream<Path> own = Files.list(files)) {
            for (Path file : own.toList()) copy(file);
        }
        for (String name : List.of("examples", "docs", "examples/saxpy.cl"))
            copy(Checkout.ROOT.resolve(name));
        for (String name : List.of("a.png", "b.png")) {
            var grey = new BufferedImage(64, 64, BufferedImage.TYPE_BYTE_GRAY);
            ImageIO.write(grey, "png", folder.resolve(name).toFile());
        }
        Invocation.quern(
                        "run",
                        folder.resolve("saxpy.cl"),
                        "a=1",
                        "x=random:1000000",
                        "y=zeros:1000000",
                        "--save",
                        "x=" + folder.resolve("x.npy"))
                .output();
        assertTrue(
                Files.writeString(folder.resolve("quern"), LAUNCHER).toFile().setExecutable(true));
    }

    private void copy(Path tree) throws IOException {
        try (Stream<Path> files = Files.walk(tree)) {
            for (Path file : files.toList())
                Files.copy(file, folder.resolve(tree.getParent().relativize(file)));
        }
    }

    static Stream<Manual> pages() throws IOException {
        return Manual.pages().stream().filter(page -> !commands(page).isEmpty());
    }

    private static List<Command> commands(Manual page) {
        var commands = new ArrayList<Command>();
        for (Manual.Block block : page.blocks()) {
            boolean isScript = block.language().equals("sh");
            if (!isScript && !block.text().startsWith("$ ")) continue;
            for (String line : block.text().replace("\\\n", "").lines().toList()) {
                if (isScript) commands.add(new Command(line, List.of()));
                else if (line.startsWith("$ "))
                    commands.add(new Command(line.substring(2), new ArrayList<>()));
                else commands.getLast().shown().add(line);
            }
        }
        commands.removeIf(command -> !RUNS.matcher(command.line()).matches());
        return commands;
    }

    @ParameterizedTest
    @MethodSource("pages")
    void commandsDoWhatThePageShows(Manual page) {
        Map<String, String> environment =
                Map.of(
                        "JAVA",
                        Path.of(System.getProperty("java.home"), "bin", "java").toString(),
                        "CHECKOUT",
                        Checkout.ROOT.toString(),
                        "CLASSPATH",
                        System.getProperty("java.class.path"),
                        "PATH",
                        folder + ":" + System.getenv("PATH"));
        for (Command command : commands(page)) {
            Tool.Result result =
                    Tool.of("bash", "-c", command.line()).in(folder).environment(environment).run();
            if (command.shown().isEmpty()) {
                assertEquals(0, result.status(), command.line() + "\n" + result.err());
            } else {
                String printed = result.out().isEmpty() ? result.err() : result.out();
                assertEquals(
                        String.join("\n", command.shown()),
                        printed.stripTrailing(),
                        command.line());
            }
        }
    }
}
