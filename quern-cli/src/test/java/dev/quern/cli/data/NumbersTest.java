package dev.quern.cli.data;

import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertThrows;

import dev.quern.abi.ScalarType;

import net.jqwik.api.ForAll;
import net.jqwik.api.Property;

import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

import java.lang.foreign.MemorySegment;

class NumbersTest {
    @ParameterizedTest
    @CsvSource({
        "-0X80000000, INT, ffffffff80000000",
        "0xffffffff, INT, ffffffffffffffff",
        "18446744073709551615, ULONG, ffffffffffffffff",
        "010, UCHAR, a",
        "0x1f, FLOAT, 41f80000",
        "0xdeadp1, FLOAT, 47dead00",
        "2.5f, FLOAT, 40200000",
        "-0, FLOAT, 80000000",
        "-nan, FLOAT, ffc00000",
        "-inf, HALF, fc00",
        // Each lies just above a tie, where rounding twice would go down.
        "1.00000005960464477539062500001, FLOAT, 3f800001",
        "1.000488281251, HALF, 3c01",
        "65519.999999, HALF, 7bff"
    })
    void parses(String text, ScalarType type, String bits) {
        assertEquals(bits, Long.toHexString(Numbers.parse(text, type)));
    }

    @ParameterizedTest
    @CsvSource({
        "256, UCHAR",
        "-1, UINT",
        "2147483648, INT",
        "1.5, INT",
        "--1, INT",
        "0x, INT",
        "one, FLOAT",
        "'', FLOAT"
    })
    void refuses(String text, ScalarType type) {
        assertThrows(DataException.class, () -> Numbers.parse(text, type));
    }

    @Property(tries = 500, seed = "1")
    void formattedTextParsesBack(@ForAll long pattern, @ForAll ScalarType type) {
        long stored = type == ScalarType.BOOL ? pattern & 1 : pattern;
        long bits = Numbers.read(MemorySegment.ofArray(new long[] {stored}), 0, type);
        String text = Numbers.format(bits, type);
        long expected = text.equals("nan") ? Numbers.fromDouble(Double.NaN, type) : bits;
        assertEquals(expected, Numbers.parse(text, type));
    }
}
