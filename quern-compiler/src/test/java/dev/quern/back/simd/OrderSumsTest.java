package dev.quern.back.simd;

import static dev.quern.transform.PassAssertions.assertPass;

import dev.quern.back.simd.emit.OrderSums;

import org.junit.jupiter.api.Test;

class OrderSumsTest {
    /** The start of a function in which {@code %late} ends a chain of this length. */
    private static String chain(int length) {
        var text =
                new StringBuilder(
                        "  define <8 x i32> @f(<8 x i32> %x0, <8 x i32> %y) {\n  entry:\n");
        for (int i = 1; i < length; i++)
            text.append("    %%x%d = mul <8 x i32> %%x%d, %%y\n".formatted(i, i - 1));
        return text + "    %%late = mul <8 x i32> %%x%d, %%y\n".formatted(length - 1);
    }

    @Test
    void theLatestTermIsAddedLastAndTheConstantFirst() {
        assertPass(
                new OrderSums(),
                chain(20)
                        + """
                        -   %a = add <8 x i32> %late, %y
                        -   %sum = add <8 x i32> %a, splat (i32 7)
                        +   %a = add <8 x i32> %y, splat (i32 7)
                        +   %floats = bitcast <8 x i32> %a to <8 x float>
                        +   %fenced = call <8 x float> @llvm.arithmetic.fence.v8f32(<8 x float> %floats)
                        +   %early = bitcast <8 x float> %fenced to <8 x i32>
                        +   %sum = add <8 x i32> %late, %early
                            ret <8 x i32> %sum
                          }
                        + declare <8 x float> @llvm.arithmetic.fence.v8f32(<8 x float>)
                        """);
    }

    @Test
    void aShortChainStays() {
        assertPass(
                new OrderSums(),
                chain(4)
                        + """
                            %a = add <8 x i32> %late, %y
                            %sum = add <8 x i32> %a, splat (i32 7)
                            ret <8 x i32> %sum
                          }
                        """);
    }

    @Test
    void aPartThatIsUsedElsewhereStays() {
        assertPass(
                new OrderSums(),
                chain(20)
                        + """
                            %a = add <8 x i32> %late, %y
                            %sum = add <8 x i32> %a, splat (i32 7)
                            %both = xor <8 x i32> %a, %sum
                            ret <8 x i32> %both
                          }
                        """);
    }
}
