package dev.quern.options;

import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertFalse;
import static org.junit.jupiter.api.Assertions.assertThrows;
import static org.junit.jupiter.api.Assertions.assertTrue;

import dev.quern.options.BuildOptions.MacroOption;
import dev.quern.source.BuildException;

import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

import java.util.List;
import java.util.Set;

class BuildOptionsTest {
    @Test
    void optionsThatTuneOtherCompilersAreIgnored() {
        assertEquals(
                BuildOptions.NONE,
                BuildOptions.parse("-O3 -cl-nv-verbose -cl-intel-no-prera-scheduling"));
    }

    @Test
    void quotesGroupWordsAndBackslashesStayInPaths() {
        BuildOptions options =
                BuildOptions.parse("-I \"C:\\My Kernels\\inc\"\n-I'a b' -Ic\\ d -Iit's");
        assertEquals(
                List.of("C:\\My Kernels\\inc", "a b", "c d", "it's"), options.includeDirectories());
    }

    @Test
    void macroValuesKeepTheirText() {
        assertEquals(
                List.of(
                        new MacroOption(true, "A", "x == 1"),
                        new MacroOption(true, "S", "\"hi\""),
                        new MacroOption(true, "B", "1"),
                        new MacroOption(false, "A", "")),
                BuildOptions.parse("-DA=\"x == 1\" -D S=\\\"hi\\\" -D B -U A").macros());
        assertEquals(
                "\"a b\"", BuildOptions.parse(List.of("-DS=\"a b\"")).macros().getFirst().body());
    }

    @Test
    void fastMathImpliesTheWeakerFlags() {
        assertEquals(
                Set.of(
                        Flag.FAST_RELAXED_MATH,
                        Flag.UNSAFE_MATH,
                        Flag.FINITE_MATH_ONLY,
                        Flag.MAD_ENABLE,
                        Flag.NO_SIGNED_ZEROS),
                BuildOptions.parse("-cl-fast-relaxed-math").flags());
    }

    @Test
    void nativeFormsAreChosenByListOrAll() {
        assertTrue(BuildOptions.parse("--use-native=sin,cos").usesNative("cos"));
        assertFalse(BuildOptions.parse("--use-native=sin,cos").usesNative("exp"));
        assertTrue(BuildOptions.parse("--use-native=all").usesNative("exp"));
    }

    @ParameterizedTest
    @CsvSource(
            delimiter = '|',
            quoteCharacter = '`',
            textBlock =
                    """
                    -cl-fast-relaxed-mth | did you mean '-cl-fast-relaxed-math'?
                    -cl-std=CL9.9        | unsupported language version 'CL9.9'
                    -I                   | '-I' needs a directory
                    -D=1                 | '-D' needs a macro name
                    -I "open             | a quote that is never closed
                    --use-native=erf     | 'erf' has no native form
                    """)
    void aWrongOptionIsNamed(String options, String expected) {
        String message =
                assertThrows(BuildException.class, () -> BuildOptions.parse(options)).getMessage();
        assertTrue(message.contains(expected), message);
    }
}
