package dev.quern.back.vulkan;

import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertFalse;
import static org.junit.jupiter.api.Assertions.assertTrue;

import dev.quern.Quern;
import dev.quern.Target;
import dev.quern.options.VulkanFeature;
import dev.quern.options.VulkanOptions;
import dev.quern.options.VulkanProfile;
import dev.quern.spirv.reflect.Reflection;
import dev.quern.spirv.reflect.ReflectionOp;
import dev.quern.testing.Tool;

import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

import java.util.List;
import java.util.Set;
import java.util.TreeSet;

class VulkanProfileTest {
    /** Uses each optional feature that its target has. */
    private static final String GREEDY =
            """
            kernel void k(global char *c, global short *s, global long *l, global float *f,
                          write_only image2d_t out, int n) {
                int i = get_global_id(0);
                c[i] /= c[n];
                s[i] /= s[n];
                l[i] *= l[n];
                f[i] = sin(f[n]);
                write_imagef(out, (int2)i, f[i]);
            #ifdef cl_khr_fp16
            #pragma OPENCL EXTENSION cl_khr_fp16 : enable
                f[i] = (half)f[i] * (half)f[n];
            #endif
            #ifdef cl_khr_fp64
                f[i] = (double)f[i] * 0.1;
            #endif
            #ifdef cl_khr_int64_base_atomics
                atom_inc(l);
            #endif
            #ifdef cl_khr_subgroups
                f[i] = sub_group_broadcast(f[i], n);
            #endif
            }
            """;

    private static final String NARROW =
            "Int8 Int16 StorageBuffer8BitAccess StorageBuffer16BitAccess StorageImageWriteWithoutFormat";

    /** The capabilities are those that each published profile allows. */
    @ParameterizedTest
    @CsvSource({
        "ANDROID_2021, vulkan1.0, '', false",
        "ANDROID_2022, vulkan1.1, Int16, false",
        "ANDROID_2025, vulkan1.1, Int16, false",
        "ANDROID_15, vulkan1.3, " + NARROW + " Float16, true",
        "ANDROID_16, vulkan1.3, " + NARROW + " Float16 SignedZeroInfNanPreserve, true",
        "DESKTOP_2024, vulkan1.2, " + NARROW + " SignedZeroInfNanPreserve, true",
        "MOLTENVK, vulkan1.2, " + NARROW + " Float16 Int64 SignedZeroInfNanPreserve, true"
    })
    void aModuleNeedsJustWhatItsProfilePromises(
            VulkanProfile profile, String vulkan, String allowed, boolean hasSubGroups) {
        byte[] module =
                Quern.compile(GREEDY, Target.vulkan(VulkanOptions.DEFAULT.with(profile))).bytes();
        Tool.of("spirv-val", "--target-env", vulkan, "-").input(module).run().output();

        var needed = new TreeSet<String>();
        for (String line :
                Tool.of("spirv-dis", "-").input(module).run().output().lines().toList()) {
            if (line.contains("OpCapability"))
                needed.add(line.substring(line.lastIndexOf(' ') + 1));
        }
        assertEquals(hasSubGroups, needed.removeIf(name -> name.startsWith("GroupNonUniform")));
        assertEquals(Set.of(("Shader " + allowed).split(" +", 0)), needed);
    }

    @ParameterizedTest
    @CsvSource({"ANDROID_2022, ARGUMENT_POD_UNIFORM", "MOLTENVK, ARGUMENT_POD_PUSH_CONSTANT"})
    void valuesGoWhereTheyFit(VulkanProfile profile, ReflectionOp place) {
        String source =
                "kernel void k(global int16 *p, int16 a, int16 b, int16 c) { *p = a + b * c; }";
        byte[] module =
                Quern.compile(source, Target.vulkan(VulkanOptions.DEFAULT.with(profile))).bytes();
        assertTrue(Reflection.read(module).entries().stream().anyMatch(e -> e.op() == place));
    }

    @Test
    void flagsRefineTheLastProfileWhereverTheyStand() {
        VulkanOptions expected =
                VulkanOptions.DEFAULT
                        .withPod(VulkanOptions.PodPlace.UNIFORM_BUFFER)
                        .with(VulkanProfile.ANDROID_2022)
                        .with(VulkanFeature.FLOAT16)
                        .without(VulkanFeature.INT16);
        assertFalse(expected.has(VulkanFeature.INT64));
        for (String flags :
                List.of(
                        "-profile=android-2022 -fp16 -int16=0 -pod-ubo",
                        "-fp16 -pod-ubo -profile=moltenvk -int16=0 --profile android-2022")) {
            assertEquals(expected, Spirv.options(flags));
        }
    }
}
