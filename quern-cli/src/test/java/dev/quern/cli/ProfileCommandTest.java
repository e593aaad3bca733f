package dev.quern.cli;

import static dev.quern.cli.Invocation.quern;

import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertFalse;
import static org.junit.jupiter.api.Assertions.assertTrue;

import com.grack.nanojson.JsonObject;
import com.grack.nanojson.JsonParser;
import com.grack.nanojson.JsonParserException;

import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.condition.EnabledOnOs;
import org.junit.jupiter.api.condition.OS;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Set;

@EnabledOnOs(OS.LINUX)
class ProfileCommandTest {
    @TempDir Path folder;

    private Path write(String name, String text) throws IOException {
        return Files.writeString(folder.resolve(name), text);
    }

    private static Invocation profile(Path file, String words) {
        var all = new ArrayList<Object>(List.of("profile", file));
        all.addAll(List.of(words.split(" ")));
        return quern(all.toArray());
    }

    private static JsonObject json(Path file, String words) throws JsonParserException {
        return JsonParser.object().from(profile(file, words + " --json").output());
    }

    @ParameterizedTest
    @ValueSource(
            strings = {
                "math",
                "gather",
                "sunk",
                "division",
                "divergent",
                "atomics",
                "helper",
                "macro",
                "barriers",
                "called"
            })
    void aPlantedLineComesFirst(String kernel) throws Exception {
        Path file = Path.of(getClass().getResource("profile/planted.cl").toURI());
        var lines =
                json(
                                file,
                                "--kernel "
                                        + kernel
                                        + " in=random:262144 out=zeros:262144 --global 262144")
                        .getArray("lines");
        JsonObject first = lines.getObject(0);
        assertEquals(Set.of("file", "line", "share"), first.keySet());
        String text =
                Files.readAllLines(Path.of(first.getString("file"))).get(first.getInt("line") - 1);
        assertTrue(text.endsWith("// slow: " + kernel), text + lines);
        assertEquals(
                1,
                lines.stream().mapToDouble(line -> ((JsonObject) line).getDouble("share")).sum(),
                1e-9);
    }

    @Test
    void aHelperThatStaysACallKeepsItsLinesInItsOwnFile() throws Exception {
        Path helper =
                write(
                        "helper.cl",
                        """
                        __attribute__((noinline)) float slow(float x) {
                            for (int k = 0; k < 200; k++) x = sqrt(x + 1);
                            return x;
                        }
                        """);
        Path kernel =
                write(
                        "k.cl",
                        "kernel void k(global float *x) { x[get_global_id(0)] = slow(2 + x[get_global_id(0)]); }");
        JsonObject first = json(helper, kernel + " x=zeros:65536").getArray("lines").getObject(0);
        assertEquals(helper + ":2", first.getString("file") + ":" + first.getInt("line"));
    }

    @Test
    void workIsCountedExactlyAndOnlyWhatIsTouched() throws Exception {
        Path file =
                write(
                        "k.cl",
                        """
                        kernel void k(global const float *x, global float *y, global double *z, float a) {
                            size_t i = get_global_id(0);
                            y[i] = fma(a, x[i], y[i]);
                            z[i] = 1.0 / y[i];
                        }
                        """);
        JsonObject profile =
                json(file, "x=random:99999 y=zeros:4096 z=zeros:4096 a=2 --global 4096 --repeat 3");
        assertEquals(3, profile.getInt("launches"));
        assertEquals(4096 * (4 + 4 + 8), profile.getLong("data_bytes"));
        assertEquals(4096 * (4 + 2 * 4 + 8), profile.getObject("bandwidth").getLong("count"));
        JsonObject operations = profile.getObject("operations");
        assertEquals(2 * 4096, operations.getObject("float").getLong("count"));
        assertEquals(4096, operations.getObject("double_division").getLong("count"));
        assertTrue(operations.getObject("float").getDouble("peak_per_second") > 0);
    }

    @Test
    void everyRepeatStartsAfreshAndOnlyTheFirstPrints() throws Exception {
        Path file =
                write(
                        "k.cl",
                        """
                        global int launches;
                        kernel void k(global int *x, global int *count) {
                            // Out of bounds, unless all three are zero.
                            x[x[0] + atomic_inc(count) + launches++] = 7;
                            printf("hello\\n");
                        }
                        """);
        Invocation run =
                profile(
                        file,
                        "-cl-std=CL2.0 x=zeros:1 count=zeros:1 --global 1 --repeat 5 --print x --json");
        assertEquals(
                List.of(7),
                JsonParser.object().from(run.output()).getObject("values").getArray("x"));
        assertEquals("hello\n", run.err());
    }

    @Test
    void remarksAreBesideTheirLinesAndTheUsersTextStaysText() throws IOException {
        String comment = "// </code><script>alert('%s')</script> &amp; \033[2J";
        Path file =
                write(
                        "<b>'\".cl",
                        """
                        kernel void k(global const int *at, global float *x, global float *y, int n) {
                            size_t i = get_global_id(0);
                            for (int k = 0; k < n; k++)
                                y[i] += x[at[i] + k * k]; COMMENT
                        }
                        """
                                .replace("COMMENT", comment));
        Path page = folder.resolve("page.html");
        String text =
                profile(
                                file,
                                "at=zeros:4096 x=zeros:10000 y=zeros:4096 n=100 --global 4096 --repeat 20 --device cpu:lanes=8 --html "
                                        + page)
                        .output();
        assertTrue(
                text.matches(
                        "(?s).* 4 \\| +y\\[i] .*\\^ this load is a gather.* 5 \\| }.*limits this kernel.*"),
                text);
        assertTrue(text.contains("keeps its bounds check"), text);
        assertFalse(text.contains("\033"));

        String html = Files.readString(page);
        assertTrue(
                html.contains(
                        "&lt;/code&gt;&lt;script&gt;alert(&#39;%s&#39;)&lt;/script&gt; &amp;amp;"));
        assertTrue(
                html.contains("&lt;b&gt;&#39;&quot;.cl")
                        && html.contains("<svg")
                        && html.contains("<pre>"));
        for (String banned : List.of("<script", "<link", "src=", "url(", "NaN", "Infinity"))
            assertFalse(html.contains(banned), banned);
    }

    @Test
    void theLinesAroundAKernelEndAtBlankOnes() throws IOException {
        Path file =
                write(
                        "k.cl",
                        """
                        #define BEFORE

                        // Its own comment.
                        kernel void k(global int *x) { x[get_global_id(0)] = 1; }

                        #define AFTER
                        """);
        String text = profile(file, "x=zeros:64 --repeat 1").output();
        assertTrue(text.contains("3 | // Its own comment."), text);
        assertFalse(text.contains("2 |") || text.contains("#define"), text);
    }

    @Test
    void aKernelWithNothingToDoOrNoSourceStillHasAProfile() throws Exception {
        Path file = write("k.cl", "kernel void k() {}");
        Path module = folder.resolve("k.spv");
        quern("compile", file, "--target", "opencl", "-o", module).output();
        for (Path each : List.of(file, module)) {
            JsonObject profile =
                    json(each, "--global 1 --repeat 2 --html " + folder.resolve("page.html"));
            assertEquals("neither", profile.getString("limit"));
            assertEquals(0, profile.getLong("data_bytes"));
        }
    }

    @Test
    void failuresAreThoseOfRun() throws IOException {
        Path file = write("k.cl", "kernel void k(global int *x) { x[get_global_id(0)] = 1; }");
        profile(file, "x=zeros:4 --global 5").assertFails(Exit.FAULT, "k.cl:1:", "out of bounds");
        profile(file, "x=zeros:4 --device debug")
                .assertFails(Exit.USAGE, "only the cpu device can be profiled, not debug");
        profile(file, "x=zeros:4 --html " + folder).assertFails(Exit.FAULT, "is a directory");
    }
}
