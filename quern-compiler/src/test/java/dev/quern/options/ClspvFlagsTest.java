package dev.quern.options;

import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertThrows;
import static org.junit.jupiter.api.Assertions.assertTrue;

import dev.quern.options.VulkanOptions.FloatMode.Kind;
import dev.quern.source.BuildException;

import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

import java.util.List;

class ClspvFlagsTest {
    private static VulkanOptions apply(String line) {
        return ClspvFlags.parse(BuildOptions.split(line)).applyTo(VulkanOptions.DEFAULT);
    }

    @Test
    void takesEverySpelling() {
        VulkanOptions options =
                apply(
                        "--spv-version 1.3 -physical-storage-buffers -arch=spir64 -fp16=0 --int8=False -pod-ubo -rounding-mode-rte=16,32, -max-ubo-size=4294967295 -no-8bit-storage=ubo -no-16bit-storage=ubo,ssbo -enable-feature-macros=a, -enable-feature-macros=b");
        VulkanOptions expected =
                VulkanOptions.DEFAULT
                        .withSpirvMinor(3)
                        .withPointerBits(64)
                        .with(VulkanFeature.PHYSICAL_STORAGE_BUFFERS)
                        .without(
                                VulkanFeature.FLOAT16,
                                VulkanFeature.INT8,
                                VulkanFeature.STORAGE_16BIT)
                        .withPod(VulkanOptions.PodPlace.UNIFORM_BUFFER)
                        .with(Kind.ROUND_TO_NEAREST_EVEN, 16)
                        .with(Kind.ROUND_TO_NEAREST_EVEN, 32)
                        .withLimits(new VulkanOptions.Limits(128, Integer.MAX_VALUE, 1 << 20))
                        .withLanguageFeatures(List.of("a", "b"));
        assertEquals(expected, options);
    }

    @ParameterizedTest
    @CsvSource({
        "-hack-flush-extremes, FLUSH_EXTREMES",
        "-hack-no-sub-group-barriers, NO_SUB_GROUP_BARRIERS",
        "-hack-mul-extended, NO_EXTENDED_PRODUCTS"
    })
    void aWorkaroundThatQuernHasIsNotIgnored(String flag, VulkanFeature feature) {
        assertEquals(VulkanOptions.DEFAULT.with(feature), apply(flag));
    }

    @Test
    void leavesOtherWordsInOrder() {
        List<String> words =
                BuildOptions.split(
                        "-DA=1 -long-vector images -hack-undef --use-native-builtins= -o x");
        assertEquals(List.of("-DA=1", "images", "-o", "x"), ClspvFlags.parse(words).others());
    }

    @ParameterizedTest
    @CsvSource(
            delimiter = '|',
            textBlock =
                    """
                    -spv-version=2.0 | 1.6, not '2.0'
                    -arch | needs a value
                    -fp64=maybe | not 'maybe'
                    -max-ubo-size=-1 | a number of bytes
                    -denorm-preserve=8 | 16, 32, 64, not '8'
                    -pod-ubo -pod-pushconstant | exclude each other
                    -physical-storage-buffers | needs '-arch=spir64'
                    """)
    void explainsAWrongValue(String line, String phrase) {
        String message = assertThrows(BuildException.class, () -> apply(line)).getMessage();
        assertTrue(message.contains(phrase), message);
    }
}
