package dev.quern.cli.data;

import static org.junit.jupiter.api.Assertions.assertArrayEquals;
import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertThrows;
import static org.junit.jupiter.api.Assertions.assertTrue;

import dev.quern.abi.ScalarType;

import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

import java.io.ByteArrayOutputStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Arrays;
import java.util.List;

/** NumPy wrote the samples. Most hold {@code arange(24).reshape(2, 3, 4)}. */
class NpyTest {
    @TempDir Path folder;

    private static Path sample(String name) throws Exception {
        return Path.of(NpyTest.class.getResource(name + ".npy").toURI());
    }

    @ParameterizedTest
    @CsvSource({
        "float32, FLOAT, 0",
        "version2, FLOAT, 0",
        "version3, FLOAT, 0",
        "fortran, FLOAT, 0",
        "big-endian, FLOAT, 0",
        "float16, HALF, 0",
        "big-endian-fortran-int16, SHORT, -12"
    })
    void everyFormGivesTheSameElements(String name, ScalarType type, int first) throws Exception {
        NpyArray array = Npy.read(sample(name));
        assertEquals(type, array.type());
        assertEquals(List.of(2L, 3L, 4L), array.shape());
        for (long i = 0; i < 24; i++) {
            long expected = Numbers.parse(Long.toString(first + i), type);
            assertEquals(expected, Numbers.read(array.data(), i * type.size(), type));
        }
    }

    @ParameterizedTest
    @ValueSource(strings = {"float32", "float16", "scalar"})
    void writesTheBytesThatNumPyDoes(String name) throws Exception {
        var out = new ByteArrayOutputStream();
        Npy.write(Npy.read(sample(name)), out);
        assertArrayEquals(Files.readAllBytes(sample(name)), out.toByteArray());
    }

    @ParameterizedTest
    @CsvSource({"complex64, complex numbers", "records, holds records"})
    void refusesElementsThatAreNotPlainNumbers(String name, String message) {
        var failure = assertThrows(DataException.class, () -> Npy.read(sample(name)));
        assertTrue(failure.getMessage().contains(message), failure.getMessage());
    }

    @Test
    void refusesAFileCutShortAnywhere() throws Exception {
        byte[] whole = Files.readAllBytes(sample("float32"));
        for (int length = 0; length < whole.length; length++) {
            Path cut = Files.write(folder.resolve("cut.npy"), Arrays.copyOf(whole, length));
            assertThrows(DataException.class, () -> Npy.read(cut), "length " + length);
        }
    }
}
