package dev.quern.fuzz.reader;

import static org.junit.jupiter.api.Assertions.assertDoesNotThrow;
import static org.junit.jupiter.api.Assertions.assertFalse;
import static org.junit.jupiter.api.Assertions.assertTrue;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.quern.testing.Checkout;
import dev.quern.testing.Prerequisites;

import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.EnumSource;

import java.io.IOException;
import java.nio.file.Path;
import java.util.List;

/**
 * Damaged input gives a result or a diagnostic. {@code scripts/fuzz readers} searches at length.
 */
class ReaderTest {
    private static final int MUTANTS = Prerequisites.FULL ? 30_000 : 300;

    @TempDir Path scratch;

    @ParameterizedTest
    @EnumSource
    void noDamagedFileEndsInAnException(Reader reader) throws IOException {
        var seeds = new Seeds(Checkout.ROOT);
        List<byte[]> inputs =
                seeds.inputs(reader).stream()
                        .filter(input -> input.length <= Seeds.LONGEST)
                        .toList();
        assertTrue(seeds.dictionary(reader, inputs).size() > 10);
        var mutator = new Mutator(inputs, reader == Reader.SPIRV || reader == Reader.REFLECTION, 1);
        int refused = 0;
        for (int i = 0; i < MUTANTS; i++) {
            byte[] input = mutator.next();
            if (!assertDoesNotThrow(
                    () -> reader.accepts(input, scratch), () -> new String(input, UTF_8)))
                refused++;
        }
        assertTrue(refused > 0 && refused < MUTANTS, refused + " were refused");
    }

    @Test
    void aFaultInAnEnormousColumnIsReported() throws IOException {
        String module =
                """
                declare float @_Z3sinf(i32)
                define spir_kernel void @k() {
                  %x = call float @_Z3sinf(i32 1), !dbg !1
                  ret void
                }
                !1 = !DILocation(line: 1, column: 2147483647, scope: !2)
                !2 = distinct !DISubprogram(name: "k")
                """;
        assertFalse(Reader.LLVM.accepts(module.getBytes(UTF_8), scratch));
    }
}
