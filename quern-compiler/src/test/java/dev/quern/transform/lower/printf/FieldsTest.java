package dev.quern.transform.lower.printf;

import static org.junit.jupiter.api.Assertions.assertEquals;

import dev.quern.ir.Type;

import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.condition.EnabledOnOs;
import org.junit.jupiter.api.condition.OS;

import java.lang.foreign.Arena;
import java.lang.foreign.FunctionDescriptor;
import java.lang.foreign.Linker;
import java.lang.foreign.MemorySegment;
import java.lang.foreign.ValueLayout;
import java.lang.invoke.MethodHandle;
import java.util.List;
import java.util.Random;

/** Compares random conversions with the C library's own. Other systems print %a differently. */
@EnabledOnOs(OS.LINUX)
class FieldsTest {
    private static final int TRIES = 20_000;
    private static final long ROOM = 512;

    private final Random random = new Random(1);

    @Test
    void integersPrintAsInC() throws Throwable {
        MethodHandle snprintf = snprintf(ValueLayout.JAVA_LONG);
        for (int i = 0; i < TRIES; i++) {
            String format = prefix() + pick(List.of("hh", "h", "", "l")) + letter("diouxX");
            long value = random.nextLong() >> random.nextInt(64);
            assertEquals(print(snprintf, format, value), ours(format, Type.I64, value), format);
        }
    }

    @Test
    void floatsPrintAsInC() throws Throwable {
        MethodHandle snprintf = snprintf(ValueLayout.JAVA_DOUBLE);
        for (int i = 0; i < TRIES; i++) {
            String format = prefix() + letter("fFeEgGaA");
            double value = real();
            long bits = Double.doubleToRawLongBits(value);
            assertEquals(
                    print(snprintf, format, value),
                    ours(format, Type.F64, bits),
                    format + " of " + value);
        }
    }

    private double real() {
        double any = Double.longBitsToDouble(random.nextLong());
        return switch (random.nextInt(4)) {
            case 0 -> Double.isNaN(any) ? Double.NaN : any;
            case 1 -> random.nextInt(-2000, 2000) / 16.0; // ties
            case 2 -> random.nextGaussian() * Math.pow(10, random.nextInt(-7, 9));
            default ->
                    pick(List.of(0.0, -0.0, 9.5, 1e-5, 1e6, 0x1p-1074, 0x1.fp0, 1 / 0.0, -1 / 0.0));
        };
    }

    private String prefix() {
        var text = new StringBuilder("%");
        for (int i = random.nextInt(3); i > 0; i--) text.append(letter("-+ #0"));
        if (random.nextBoolean()) text.append(random.nextInt(1, 25));
        if (random.nextBoolean()) text.append('.').append(random.nextInt(20));
        return text.toString();
    }

    private char letter(String choices) {
        return choices.charAt(random.nextInt(choices.length()));
    }

    private <T> T pick(List<T> choices) {
        return choices.get(random.nextInt(choices.size()));
    }

    private static String ours(String format, Type type, long bits) {
        return Fields.number(Format.parse(format).conversions().getFirst(), type, bits);
    }

    private static MethodHandle snprintf(ValueLayout argument) {
        Linker linker = Linker.nativeLinker();
        return linker.downcallHandle(
                linker.defaultLookup().findOrThrow("snprintf"),
                FunctionDescriptor.ofVoid(
                        ValueLayout.ADDRESS, ValueLayout.JAVA_LONG, ValueLayout.ADDRESS, argument),
                Linker.Option.firstVariadicArg(3));
    }

    private static String print(MethodHandle snprintf, String format, Object value)
            throws Throwable {
        try (Arena arena = Arena.ofConfined()) {
            MemorySegment text = arena.allocate(ROOM);
            snprintf.invoke(text, ROOM, arena.allocateFrom(format), value);
            return text.getString(0);
        }
    }
}
