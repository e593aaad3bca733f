package dev.quern.back.vulkan;

import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertFalse;

import static java.nio.charset.StandardCharsets.ISO_8859_1;

import dev.quern.Quern;
import dev.quern.Target;

import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.lwjgl.util.spvc.Spv;

import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import java.nio.IntBuffer;
import java.util.regex.MatchResult;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import java.util.stream.IntStream;

/** The instructions that a module uses only if the device is said to have them. */
class OptionalInstructionsTest {
    @ParameterizedTest
    @CsvSource(
            delimiter = '|',
            textBlock =
                    """
                    dot(as_uchar4(p), as_uchar4(q))              | OpUDot
                    dot(as_uchar4(p), as_char4(q))               | OpSUDot
                    dot_4x8packed_ss_int(p, q)                   | OpSDot
                    dot_acc_sat_4x8packed_su_int(p, q, 1)        | OpSUDotAccSat
                    arm_dot_acc(as_char4(p), as_char4(q), 1)     | OpSDot
                    arm_dot_acc(as_short2(p), as_short2(q), 1)   | ''
                    """)
    void aDotProductOfBytesIsOneInstruction(String call, String expected) {
        String source = "kernel void k(global int *x, uint p, uint q) { *x = " + call + "; }";
        String found =
                Pattern.compile("Op[SU]+Dot\\w*")
                        .matcher(Spirv.disassemble(source, "-cl-std=CL3.0", "-integer-dot-product"))
                        .results()
                        .map(MatchResult::group)
                        .collect(Collectors.joining(" "));

        assertEquals(expected, found);
        assertFalse(Spirv.disassemble(source, "-cl-std=CL3.0", "").contains("DotProduct"));
    }

    /** The words are read here, since the extension is newer than many installed tools. */
    @ParameterizedTest
    @CsvSource({
        "float, -shader-fma, 1",
        "float8, -shader-fma, 2",
        "double, -shader-fma, 1",
        "half, -shader-fma, 0",
        "float, -fused-fma, 0",
        "float, -shader-fma -keep-subnormal-doubles, 1",
        "double, -shader-fma -keep-subnormal-doubles, 0"
    })
    void aPromisedFmaHasItsOwnInstruction(String type, String flags, int count) {
        String source =
                "#pragma OPENCL EXTENSION cl_khr_fp16 : enable\n"
                        + "kernel void k(global %s *x) { *x = fma(x[1], x[2], x[3]); }"
                                .formatted(type);
        byte[] module = Quern.compile(source, Target.vulkan(Spirv.options(flags))).bytes();
        IntBuffer words = ByteBuffer.wrap(module).order(ByteOrder.LITTLE_ENDIAN).asIntBuffer();

        assertEquals(
                count,
                starts(words).filter(at -> words.get(at) == (6 << 16 | Spv.SpvOpFmaKHR)).count());
        assertEquals(
                count > 0,
                starts(words)
                        .anyMatch(at ->
                                words.get(at) == (2 << 16 | Spv.SpvOpCapability)
                                        && words.get(at + 1) == Spv.SpvCapabilityFMAKHR));
        assertEquals(count > 0, new String(module, ISO_8859_1).contains("SPV_KHR_fma"));
    }

    private static IntStream starts(IntBuffer words) {
        return IntStream.iterate(5, at -> at < words.limit(), at -> at + (words.get(at) >>> 16));
    }
}
