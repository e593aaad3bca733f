package dev.quern.cli;

import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertFalse;
import static org.junit.jupiter.api.Assertions.assertTrue;

import static java.util.stream.Collectors.joining;

import dev.quern.testing.Checkout;

import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.regex.MatchResult;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

import javax.tools.ToolProvider;

/** The manual's Java compiles. A block marked {@code java internal} is about Quern's own code. */
class ManualJavaTest {
    /** The names that a snippet may use without declaring them. */
    private static final String SURROUNDINGS =
            """
            import module java.base;
            import dev.quern.*;
            import dev.quern.abi.*;
            import dev.quern.options.*;
            import dev.quern.runtime.*;
            import dev.quern.source.*;
            import java.awt.image.BufferedImage;
            import javax.imageio.ImageIO;
            import dev.quern.Target;
            import dev.quern.abi.Filter;
            import dev.quern.runtime.Buffer;
            import dev.quern.runtime.Pipe;

            %s
            class Snippet {
                Device device; Program program; Kernel kernel, saxpy; Range range; Sampler sampler;
                Buffer buffer, x, y, sums, roots, output; Image image; Pipe pipe;
                ImageDescriptor descriptor; ImageFormat format; Features features;
                String source; float[] xs, ys, array, result; Object[] arguments;
                int n, packetSize, capacity; long size, layerOffset, layerSize;
                MemorySegment segment; FloatBuffer nioBuffer; BufferedImage picture; Path path;
                Duration duration; Appendable appendable; FileChannel channel; Arena arena;
            """;

    /** In prose, a call on one of the API's objects or classes, unless it elides arguments. */
    private static final Pattern CALL =
            Pattern.compile(
                    "`((?:device|kernel|program|buffer|image|pipe|sampler|range"
                            + "|Device|Kernel|TypedBuffer|Range|Local|Sampler|Pictures|Quern|Target)"
                            + "\\.\\w+\\((?![^`]*\\.\\.\\.)[^`]*\\))`");

    private static final Pattern KERNEL_SOURCE = Pattern.compile("@KernelSource\\(.*?\\)");
    private static final Pattern NAMED_KERNELS = Pattern.compile("// (\\w+\\.cl)\n");

    @TempDir Path folder;

    @Test
    void snippetsAndCallsInProseCompile() throws IOException {
        var snippets = new ArrayList<String>();
        for (Manual page : Manual.pages()) {
            for (Manual.Block block : page.blocks()) {
                if (block.language().equals("java")) snippets.add(block.text());
                Matcher named = NAMED_KERNELS.matcher(block.text());
                if (named.lookingAt())
                    Files.writeString(folder.resolve(named.group(1)), block.text());
            }
            CALL.matcher(page.prose()).results().forEach(call -> snippets.add(call.group(1) + ";"));
        }
        assertFalse(snippets.isEmpty());
        assertEquals("", errorsIn(snippets));
    }

    @Test
    void aCallWithoutItsArgumentsIsCaught() throws IOException {
        assertTrue(errorsIn(List.of("kernel.prepare();")).contains("kernel.prepare()"));
    }

    private String errorsIn(List<String> snippets) throws IOException {
        // A processor does not see the local classes that the snippets' become.
        String annotations =
                KERNEL_SOURCE
                        .matcher(String.join("\n", snippets))
                        .results()
                        .map(MatchResult::group)
                        .distinct()
                        .collect(joining("\n"));
        var text = new StringBuilder(SURROUNDINGS.replace("%s", annotations));
        for (int i = 0; i < snippets.size(); i++)
            text.append("void m%d() throws Exception {\n%s\n}\n".formatted(i, snippets.get(i)));
        Path file = Files.writeString(folder.resolve("Snippet.java"), text.append('}'));
        var log = new ByteArrayOutputStream();
        String classPath = System.getProperty("java.class.path");
        String examples = "-Aquern.resources=" + Checkout.ROOT.resolve("examples");
        ToolProvider.getSystemJavaCompiler()
                .run(
                        null,
                        log,
                        log,
                        "-proc:full",
                        examples,
                        "-d",
                        folder.toString(),
                        "-cp",
                        classPath,
                        file.toString());
        return log.toString(StandardCharsets.UTF_8);
    }
}
