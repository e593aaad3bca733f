package dev.quern.transform.legalize;

import static dev.quern.transform.PassAssertions.assertPass;

import dev.quern.back.vulkan.lower.SplitWideVectors;
import dev.quern.back.vulkan.model.Shader;
import dev.quern.options.VulkanOptions;
import dev.quern.transform.Pass;

import org.junit.jupiter.api.Test;

class SplitVectorsTest {
    private static final Pass FOR_VULKAN =
            module ->
                    new SplitWideVectors(new Shader(module, VulkanOptions.DEFAULT, false, null))
                            .run(module);

    @Test
    void vulkanSplitsAccessesTooAndLowersTheirAlignment() {
        assertPass(
                FOR_VULKAN,
                """
                  define void @f(ptr %p) {
                -   %x = load <5 x i32>, ptr %p, align 32
                -   %y = add <5 x i32> %x, %x
                -   store <5 x i32> %y, ptr %p, align 32
                +   %x0 = load <4 x i32>, ptr %p, align 32
                +   %from = getelementptr i8, ptr %p, i64 16
                +   %x1 = load i32, ptr %from, align 16
                +   %y0 = add <4 x i32> %x0, %x0
                +   %y1 = add i32 %x1, %x1
                +   store <4 x i32> %y0, ptr %p, align 32
                +   %to = getelementptr i8, ptr %p, i64 16
                +   store i32 %y1, ptr %to, align 16
                    ret void
                  }
                """);
    }

    @Test
    void aVectorOfOneLaneBecomesAScalar() {
        assertPass(
                new Scalarize(),
                """
                  define <1 x i32> @f(float %x) {
                -   %r = bitcast float %x to <1 x i32>
                +   %bits = bitcast float %x to i32
                +   %r = insertelement <1 x i32> undef, i32 %bits, i32 0
                    ret <1 x i32> %r
                  }
                """);
    }

    @Test
    void aBitcastJoinsLanesLowestFirst() {
        assertPass(
                new Scalarize(),
                """
                  define i32 @f(<2 x i16> %x) {
                -   %r = bitcast <2 x i16> %x to i32
                +   %x0 = extractelement <2 x i16> %x, i32 0
                +   %x1 = extractelement <2 x i16> %x, i32 1
                +   %low = zext i16 %x0 to i32
                +   %wide = zext i16 %x1 to i32
                +   %high = shl i32 %wide, 16
                +   %r = or i32 %low, %high
                    ret i32 %r
                  }
                """);
    }
}
