package dev.quern.cli;

import static dev.quern.cli.Invocation.quern;

import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertTrue;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.grack.nanojson.JsonArray;
import com.grack.nanojson.JsonObject;
import com.grack.nanojson.JsonParser;
import com.grack.nanojson.JsonParserException;

import dev.quern.options.BuildOptions;

import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

import java.io.ByteArrayInputStream;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;

class CheckCommandTest {
    @TempDir Path folder;

    private Path write(String text) throws IOException {
        return Files.writeString(folder.resolve("k.cl"), text);
    }

    @Test
    void jsonHoldsWarningsAndErrors() throws IOException, JsonParserException {
        var result = quern("check", "--json", write("#warning \"a\\b\" <é>\nint f(void) { x; }"));
        assertEquals(Exit.FAULT, result.status());
        assertEquals("", result.err());
        JsonArray found = JsonParser.object().from(result.out()).getArray("diagnostics");
        JsonObject warning = found.getObject(0);
        assertEquals("\"a\\b\" <é>", warning.getString("message"));
        assertEquals("#warnings", warning.getString("name"));
        assertEquals(List.of(1, 2), List.of(warning.getInt("line"), warning.getInt("column")));
        assertEquals("error", found.getObject(1).getString("severity"));
        assertEquals("{\"diagnostics\":[]}", quern("check", "--json", write("")).output());
    }

    @Test
    void aDashIsStandardInput() throws IOException {
        var text = new ByteArrayInputStream("int a;".getBytes(UTF_8));
        Input input = Input.read(List.of(Path.of("-")), BuildOptions.NONE, text);
        assertEquals("<stdin>", input.sources().getFirst().name());
        assertEquals("int a;", input.sources().getFirst().text());
    }

    @Test
    void remarksNeedNoLaunch() throws IOException {
        Path file =
                write(
                        """
                        kernel void a(global float *x, global const int *at) {
                            x[get_global_id(0)] = x[at[get_global_id(0)]] * 0.5;
                        }
                        kernel void b(global int *x) { printf("%d", *x); }
                        """);
        String remarks = quern("check", "--remarks", "--isa=avx512", file).err();
        for (String part : List.of("write 0.5f", "gather", "kernel 'a' runs", "kernel 'b' runs"))
            assertTrue(remarks.contains(part), remarks);
        quern("check", "--isa=avx2", file).assertFails(Exit.USAGE, "needs --remarks");
    }

    @Test
    void aMissingFeatureWarnsUnlessItIsTurnedOff() throws IOException {
        Path file = write("kernel void k(void) {}");
        Path out = folder.resolve("k.spv");
        String ask = "--enable-feature-macros=__opencl_c_pipes";
        String err = quern("clspv", file, "-o", out, "-cl-std=CL3.0", ask).err();
        assertTrue(err.contains("[-Wmissing-feature]"), err);
        assertEquals(
                "",
                quern("clspv", file, "-o", out, "-cl-std=CL3.0", ask, "-Wno-missing-feature")
                        .err());
    }
}
