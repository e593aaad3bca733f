package dev.quern.builtin.table;

import static dev.quern.builtin.type.ScalarType.DOUBLE;
import static dev.quern.builtin.type.ScalarType.FLOAT;
import static dev.quern.builtin.type.ScalarType.INT;
import static dev.quern.builtin.type.ScalarType.UCHAR;
import static dev.quern.builtin.type.ScalarType.UINT;

import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertFalse;
import static org.junit.jupiter.api.Assertions.assertNull;
import static org.junit.jupiter.api.Assertions.assertSame;
import static org.junit.jupiter.api.Assertions.assertTrue;

import dev.quern.abi.AddressSpace;
import dev.quern.builtin.Overload;
import dev.quern.builtin.Resolution;
import dev.quern.builtin.type.CType;
import dev.quern.builtin.type.PointerType;
import dev.quern.options.Features;
import dev.quern.options.LanguageVersion;

import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

import java.util.HashSet;
import java.util.List;

class BuiltinsTest {
    private final Builtins builtins = new Builtins(Features.ALL, LanguageVersion.DEFAULT, false);

    private String chosen(String name, CType... arguments) {
        return String.valueOf(builtins.resolve(name, List.of(arguments)).match());
    }

    @ParameterizedTest
    @ValueSource(ints = {32, 64})
    void everyOverloadHasItsOwnSymbol(int pointerBits) {
        Builtins all = Builtins.all(Features.ALL.withPointerBits(pointerBits));
        for (String name : all.names()) {
            var symbols = new HashSet<String>();
            for (Overload overload : all.overloads(name)) {
                assertTrue(
                        symbols.add(overload.mangledName()), () -> overload + " is declared twice");
            }
            Overload last = all.overloads(name).getLast();
            assertSame(last, all.forSymbol(last.mangledName()));
        }
    }

    @Test
    void promotionBeatsConversionWhichBeatsSplat() {
        assertEquals("int mul24(int, int)", chosen("mul24", UCHAR, UCHAR));
        assertEquals("float pow(float, float)", chosen("pow", FLOAT, INT));
        assertEquals(
                "float4 clamp(float4, float, float)",
                chosen("clamp", FLOAT.withLanes(4), INT, INT));
        assertEquals("float4 pow(float4, float4)", chosen("pow", FLOAT.withLanes(4), FLOAT));
    }

    @Test
    void aPointerKeepsItsAddressSpace() {
        assertEquals(
                "float4 vload4(ulong, local const float *)",
                chosen("vload4", INT, PointerType.to(FLOAT, AddressSpace.LOCAL)));
        assertEquals(
                "null",
                chosen(
                        "vstore2",
                        FLOAT.withLanes(2),
                        INT,
                        PointerType.to(FLOAT, AddressSpace.CONSTANT)));
    }

    @Test
    void thePointerDecidesOverTheTypeOfALiteral() {
        assertEquals(
                "uint atomic_add(global volatile uint *, uint)",
                chosen("atomic_add", PointerType.to(UINT, AddressSpace.GLOBAL), INT));
    }

    @Test
    void aFailedCallGivesTheTiesOrElseTheNearestFirst() {
        Resolution<Overload> tie = builtins.resolve("min", List.of(INT, UINT));
        assertTrue(tie.ambiguous());
        assertEquals("[int min(int, int), uint min(uint, uint)]", tie.candidates().toString());
        Resolution<Overload> none =
                builtins.resolve("dot", List.of(DOUBLE.withLanes(3), INT.withLanes(3)));
        assertFalse(none.ambiguous());
        assertEquals("double dot(double3, double3)", none.candidates().getFirst().toString());
    }

    @Test
    void theTargetAndTheVersionHideRowsAndSayWhy() {
        var old = new Builtins(Features.ALL.withoutDouble(), LanguageVersion.CL1_2, false);
        assertNull(old.exactly("sqrt", List.of(DOUBLE)));
        assertEquals("'ctz' needs -cl-std=CL2.0 or later", old.whyUnavailable("ctz"));
        assertEquals(
                "'convert_double' needs a type that this target lacks",
                old.whyUnavailable("convert_double"));
        assertEquals(
                "'enqueue_kernel': device-side enqueue is not supported",
                old.whyUnavailable("enqueue_kernel"));
    }

    @ParameterizedTest
    @ValueSource(
            strings = {
                "convert_float_sat",
                "convert_int5",
                "convert_int1",
                "convert_bool",
                "convert_int_rte_sat",
                "convert_",
                "vload",
                "vload4_rte",
                "vload_half_rtz",
                "__funnel_shift",
                "__builtin_bswap8"
            })
    void nearMissesAreNotBuiltins(String name) {
        assertFalse(builtins.has(name));
    }
}
